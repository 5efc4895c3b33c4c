// The browser's side of harness.js.

const tests = [];

export const LONG = false;

export const test = (name, body) => tests.push({ name, body });

export const readCorpus = async (op) => (await fetch(`/tests/conformance/${op}.jsonl`)).text();

/** Runs every test that has been declared, and gives each one's name and failure. */
export async function runTests() {
  const outcomes = [];
  for (const { name, body } of tests) {
    try {
      await body();
      outcomes.push({ name });
    } catch (error) {
      outcomes.push({ name, failure: `${error}\n${error.stack}` });
    }
  }
  return outcomes;
}
