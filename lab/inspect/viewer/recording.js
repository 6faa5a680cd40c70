/* lab/inspect/viewer/recording.js: the stream's rows, and the model as it was at any moment.
 * Each patch remembers the one that it replaced, so going back is as cheap as going forward. */
'use strict';

/** @typedef {string[]} Row */
/** @typedef {{row: Row, replaced: Patch | undefined, moment: number}} Patch */
/** @typedef {{kind: string, thread: string, detail: string, end: number, frame: string, line: number}} Moment */
/** @typedef {{row: Row, moment: number}} CompilerEvent */
/** @typedef {{kind: string, start: number, end: number, number: number, text: string}} Item */
/** @typedef {{name: string, source: string, locals: number, stack: number, code: Item[], at: Map<number, number>,
 *             names: Item[], handlers: Item[]}} Method */

const THREAD = {name: 1, status: 2, frame: 3, stackSize: 4, object: 5, awaits: 6, locks: 7};
const FRAME = {caller: 1, method: 2, bci: 3, name: 3, values: 4};
const OBJECT = {type: 1, caption: 2, role: 3, pool: 4, offset: 5, size: 6, age: 7, reason: 8, accesses: 9, reach: 10,
  fields: 11};
const CLASS = {name: 1, loader: 2, stage: 3, mirror: 4, loaderObject: 5, bytes: 6, permanent: 7};
const ENTRY = {kind: 1, symbol: 2, target: 3, object: 4};
const AREAS = {metaspace: 7, collections: 9, maximum: 10, interned: 11, direct: 12, classes: 13, metaspaceLimit: 14,
  directLimit: 15, code: 16, codeLimit: 17};
const TLAB = {thread: 1, collections: 2, used: 3, size: 4};
const FILE = {name: 1, error: 2, size: 3, parts: 4};
const OVERFLOW = {stack: 1, thread: 2};
const METHOD_ITEMS = 5;

/** @param {Row} row @param {number} first @returns {Item[]} The cells of a listing. */
function parseItems(row, first) {
  return row.slice(first).map(cell => {
    const [kind, start, end, number, ...words] = cell.split(' ');
    return {kind, start: +start, end: +end, number: +number, text: words.join(' ')};
  });
}

/** @param {Row} row @returns {Method} */
function parseMethod(row) {
  /** @type {Record<string, Item[]>} */
  const items = {B: [], V: [], H: []};
  for (const item of parseItems(row, METHOD_ITEMS)) items[item.kind].push(item);
  return {name: row[1], source: 's' + row[2], locals: +row[3], stack: +row[4], code: items.B, names: items.V,
    handlers: items.H, at: new Map(items.B.map((item, index) => [item.start, index]))};
}

/** @param {Method} method @param {Row} frame @returns {Item} */
function instructionOf(method, frame) {
  return method.code[method.at.get(+frame[FRAME.bci]) || 0];
}

class Recording {
  /** @param {string} text The rows, of which a killed run may have cut the last short. */
  constructor(text) {
    /** @type {Patch[]} */
    this.patches = [];
    /** @type {Moment[]} */
    this.moments = [];
    /** @type {Map<string, Method>} */
    this.methods = new Map();
    /** @type {Map<string, string>} */
    this.threadNames = new Map();
    /** @type {{moment: number, text: string, advice: string}[]} */
    this.findings = [];
    /** @type {Patch[]} Refused classes and stacks that ran out. */
    this.mishaps = [];
    /** @type {string[]} */
    this.omissions = [];
    /** @type {CompilerEvent[]} */
    this.compilerEvents = [];
    /** @type {Record<string, Map<string, Patch>>} The model, by the first character of the key. */
    this.tables = {};
    for (const kind of 'abcefgkmnoprstv') this.tables[kind] = new Map();
    this.applied = 0;
    this.now = 0;
    for (const row of JSON.parse(`[${text.slice(0, Math.max(0, text.lastIndexOf(',\n')))}]`)) this.read(row);
  }

  /** @param {Row} row */
  read(row) {
    const kind = row[0][0];
    if (kind === '@') {
      const thread = this.find('t' + row[2]), frame = thread && this.find(thread[THREAD.frame]);
      const method = frame && this.methods.get(frame[FRAME.method]);
      this.moments.push({kind: row[1], thread: row[2], detail: row[3], end: this.applied, frame: frame ? frame[0] : '',
        line: method && frame ? instructionOf(method, frame).number : -1});
    } else if (kind === '#') {
      this.compilerEvents.push({row, moment: this.moments.length});
      this.moments.push({kind: 'compiler', thread: '', detail: String(this.compilerEvents.length - 1), end: this.applied,
        frame: '', line: -1});
    } else if (kind === '!') {
      this.findings.push({moment: this.moments.length - (row[1] === 'last' ? 1 : 0), text: row[2], advice: row[3]});
    } else if (kind === '?') {
      this.omissions.push(row[1]);
    } else {
      if (kind === 'm') this.methods.set(row[0], parseMethod(row));
      if (kind === 't' && row.length > 1) this.threadNames.set(row[0].slice(1), row[THREAD.name]);
      const patch = {row, replaced: this.tables[kind].get(row[0]), moment: this.moments.length};
      if (kind === 'e' || isRefusal(row)) this.mishaps.push(patch);
      this.applied = this.patches.push(patch);
      this.tables[kind].set(row[0], patch);
    }
  }

  /** @param {number} moment */
  seek(moment) {
    this.now = Math.max(0, Math.min(moment, this.moments.length - 1));
    const end = this.moments[this.now].end;
    while (this.applied < end) {
      const patch = this.patches[this.applied++];
      this.tables[patch.row[0][0]].set(patch.row[0], patch);
    }
    while (this.applied > end) {
      const {row, replaced} = this.patches[--this.applied];
      if (replaced) this.tables[row[0][0]].set(row[0], replaced);
      else this.tables[row[0][0]].delete(row[0]);
    }
  }

  /** @param {string} key @returns {Patch | undefined} */
  patchOf(key) {
    return key === '' ? undefined : this.tables[key[0]].get(key);
  }

  /** @param {string} key @returns {Row | undefined} */
  find(key) {
    const patch = this.patchOf(key);
    return patch && patch.row.length > 1 ? patch.row : undefined;
  }

  /** @param {string} value A cell such as "L7". @returns {Row | undefined} */
  object(value) {
    return value && value[0] === 'L' ? this.find('o' + value.slice(1)) : undefined;
  }

  /** @param {string} kind @returns {Row[]} In the order in which they first appeared. */
  all(kind) {
    return [...this.tables[kind].values()].map(patch => patch.row).filter(row => row.length > 1);
  }

  /** @param {string} key @param {number} cell @returns {boolean} Whether this moment changed it. */
  changed(key, cell) {
    const patch = this.patchOf(key);
    if (!patch || patch.moment !== this.now || this.now === 0) return false;
    return !patch.replaced || patch.replaced.row[cell] !== patch.row[cell];
  }

  /** @param {string} key @param {(row: Row) => string} aspect @returns {Patch[]} Those that changed it, oldest first. */
  history(key, aspect) {
    const changes = [];
    for (let patch = this.patchOf(key); patch; patch = patch.replaced) {
      if (!patch.replaced || aspect(patch.replaced.row) !== aspect(patch.row)) changes.push(patch);
    }
    return changes.reverse();
  }

  /** @param {Row} thread @returns {Row[]} Newest first. */
  frames(thread) {
    const frames = [];
    for (let frame = this.find(thread[THREAD.frame]); frame; frame = this.find(frame[FRAME.caller])) frames.push(frame);
    return frames;
  }
}
