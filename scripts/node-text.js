// The CommonJS build takes these from Node itself, since Jest's jsdom environment hides the globals.
export { TextDecoder, TextEncoder } from 'node:util';
