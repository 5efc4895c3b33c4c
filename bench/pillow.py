"""Prints the median microseconds that Pillow takes to resize RGBX pixels from standard input."""

import statistics
import sys
import timeit

from PIL import Image

name, *sides = sys.argv[1:]
from_width, from_height, width, height = map(int, sides)
# RGBX has four channels, each on its own. RGBA would be premultiplied first, which is slower.
image = Image.frombytes("RGBX", (from_width, from_height), sys.stdin.buffer.read())
times = timeit.repeat(lambda: image.resize((width, height), Image.Resampling[name.upper()]), number=3, repeat=11)
print(statistics.median(times) / 3 * 1e6)
