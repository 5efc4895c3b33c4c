/** What the panels share. Text only ever goes into the page as text nodes. */

export function find<T extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string): T {
  const found = parent.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export const listed = (numbers: readonly number[]): string => `[${numbers.join(', ')}]`;

export const duration = (micros: number): string =>
  micros < 1000 ? `${micros.toFixed(micros < 10 ? 1 : 0)} µs` : `${(micros / 1000).toFixed(1)} ms`;

export function showFacts(panel: HTMLElement, facts: Record<string, string>): void {
  const items = Object.entries(facts).map(([name, value]) => element('span', '', `${name} `, element('b', '', value)));
  find(panel, '.facts').replaceChildren(...items);
}

export function showCode(panel: HTMLElement, code: string): void {
  const button = find(panel, '.code button');
  find(panel, '.code code').textContent = code;
  button.textContent = 'Copy';
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code);
      button.textContent = 'Copied';
    } catch {
      // Without permission for the clipboard, the next best thing is to select it.
      getSelection()?.selectAllChildren(find(panel, '.code code'));
    }
  };
}

/** Calls `update` now and after each input, and shows what it throws in `errorSelector`. Returns that step. */
export function live(
  panel: HTMLElement,
  errorSelector: string,
  update: (field: (name: string) => string) => void,
): () => void {
  const form = find<HTMLFormElement>(panel, 'form');
  const refresh = (): void => {
    let message = '';
    try {
      const fields = new FormData(form);
      update((name) => String(fields.get(name)));
    } catch (error) {
      message = (error as Error).message;
    }
    find(panel, errorSelector).textContent = message;
    find(panel, '.result').classList.toggle('stale', message !== '');
  };
  form.addEventListener('input', refresh);
  form.addEventListener('submit', (event) => event.preventDefault());
  refresh();
  return refresh;
}
