"""Runs the built package beside the Python libraries that it matches, and prints the largest differences.

    pip install -r tests/reference/requirements.txt && python tests/reference/compare.py

The photos are scikit-image's samples. It downloads a processor's configuration and a tokenizer.
"""

import base64
import json
import subprocess
from pathlib import Path

import cv2
import numpy as np
import skimage.data
import tensorflow as tf
from PIL import Image
from transformers import AutoTokenizer, CLIPImageProcessorPil, ConvNextImageProcessorPil

bridge = subprocess.Popen(
    ["node", Path(__file__).with_name("bridge.js")], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)
random = np.random.default_rng(0)


def ours(name, *args):
    def encode(array):
        return {"dtype": array.dtype.name, "shape": array.shape, "base64": base64.b64encode(array.tobytes()).decode()}

    def decode(value):
        if "base64" not in value:
            return value
        return np.frombuffer(base64.b64decode(value["base64"]), value["dtype"]).reshape(value["shape"])

    print(json.dumps([name, *args], default=encode), file=bridge.stdin, flush=True)
    return json.loads(bridge.stdout.readline(), object_hook=decode)


def report(title, pairs):
    differences = []
    for actual, expected in pairs:
        assert actual.shape == expected.shape, (title, actual.shape, expected.shape)
        differences.append(np.abs(actual.astype(float) - expected).max(initial=0))
    print(f"{title}: {len(differences)} cases, largest difference {max(differences):.2g}")


def integers(low, high, count):
    return random.integers(low, high, count, endpoint=True).tolist()


def photos():
    for load in [skimage.data.coffee, skimage.data.chelsea, skimage.data.rocket, skimage.data.hubble_deep_field]:
        yield load()
        yield np.rot90(load())
    yield skimage.data.astronaut()[:, 90:381]


def recipe(processor, edge, filter):
    options = {"resize": {"shortestEdge": edge}, "filter": filter, "cropOrPad": {"width": 224, "height": 224}}
    options |= {"mean": list(processor.image_mean), "std": list(processor.image_std)}
    for photo in photos():
        yield ours("imageToTensor", photo, options), processor(Image.fromarray(photo), return_tensors="np").pixel_values


def letterbox():
    options = {"resize": {"longestEdge": 640}, "antialias": False, "cropOrPad": {"width": 640, "height": 640}}
    for photo in photos():
        width, height = (round(side * 640 / max(photo.shape)) for side in photo.shape[1::-1])
        resized = cv2.resize(np.ascontiguousarray(photo), (width, height), interpolation=cv2.INTER_LINEAR)
        left, top = (640 - width) // 2, (640 - height) // 2
        margins = top, 640 - height - top, left, 640 - width - left
        boxed = cv2.copyMakeBorder(resized, *margins, cv2.BORDER_CONSTANT, value=(114,) * 3)
        yield ours("imageToTensor", photo, options | {"paddingValue": 114}), boxed.transpose(2, 0, 1)[None] / np.float32(255)


def resizes():
    sizes = [(integers(40, 900, 2), integers(1, 900, 2)) for _ in range(150)]
    sizes += [((4000, 3000), (224, 168)), ((9000, 100), (5000, 3)), ((3000, 3000), (3000, 2)), ((32768, 3), (7, 50))]
    sizes += [((224, 1080), (224, 7)), ((1080, 224), (7, 224)), ((300, 4000), (300, 224))]
    for (width, height), size in sizes:
        noise = random.integers(0, 256, (height, width, random.choice([1, 3, 4])), np.uint8)
        for name in ["nearest", "bilinear", "bicubic", "lanczos"]:
            planes = [Image.fromarray(plane).resize(size, Image.Resampling[name.upper()]) for plane in noise.transpose(2, 0, 1)]
            yield ours("resize", noise, {"width": size[0], "height": size[1]}, {"filter": name}), np.dstack(planes)


def frames():
    for case in range(500):
        x = random.random(integers(1, 12, case % 3 + 1), np.float32)
        (length, hop), axis, pad_end = integers(1, 14, 2), integers(-x.ndim, x.ndim - 1, 1)[0], case % 2 == 0
        expected = tf.signal.frame(x, length, hop, pad_end, 7, axis).numpy()
        yield ours("frame", x, length, hop, {"axis": axis, "padEnd": pad_end, "value": 7}), expected


def batches():
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    for case in range(200):
        texts = [" ".join(map(str, integers(0, 999, words))) for words in integers(0, 20, case % 6 + 1)]
        side, cut = random.choice(["left", "right"], 2).tolist()
        tokenizer.padding_side, tokenizer.truncation_side = side, cut
        theirs, options = [
            ({"padding": True}, {}),
            ({"padding": True, "pad_to_multiple_of": 8}, {"multipleOf": 8}),
            ({"padding": True, "truncation": True, "max_length": 12}, {"maxLength": 12, "truncate": cut}),
            ({"padding": "max_length", "truncation": True, "max_length": 16}, {"length": 16, "truncate": cut}),
        ][case % 4]
        ids = tokenizer(texts, add_special_tokens=False).input_ids
        expected = tokenizer(texts, add_special_tokens=False, return_tensors="np", **theirs)
        batch = ours("padBatch", ids, options | {"paddingSide": side, "paddingValue": tokenizer.pad_token_id})
        yield np.stack([batch["padded"], batch["mask"]]), np.stack([expected.input_ids, expected.attention_mask])


def resnet(**changes):
    return ConvNextImageProcessorPil.from_pretrained("microsoft/resnet-50", **changes)


report("ResNet, bilinear", recipe(resnet(resample=Image.Resampling.BILINEAR), 256, "bilinear"))
report("ResNet as microsoft/resnet-50 has it, bicubic", recipe(resnet(), 256, "bicubic"))
report("CLIP", recipe(CLIPImageProcessorPil(), 224, "bicubic"))
report("YOLO letterbox beside OpenCV", letterbox())
report("resize beside Pillow", resizes())
report("frame beside TensorFlow", frames())
report("padBatch beside a Hugging Face tokenizer", batches())
