/* lab/inspect/viewer/thread_views.js: what each thread owns, and the monitors between threads. */

const MOST_FRAMES = 12;
const MOST_THREADS = 24;
const FRAME_HEADER_BYTES = 16;

/** @param {string[]} lines @param {number} now @param {number} reach @param {string} mark @returns {HTMLElement} */
function listing(lines, now, reach, mark = 'now') {
  const first = Math.max(0, now - reach);
  return make('div.listing', lines.slice(first, now + reach + 1).map((line, index) =>
    make(first + index === now ? `div.${mark}` : 'div', line)));
}

/** @param {Method} method @param {number} line @returns {HTMLElement} */
function sourceView(method, line) {
  const source = recording.find(method.source) || [], numbers = method.code.map(item => item.number);
  if (line < 1) return make('p.faint', 'The class file has no line numbers.');
  if (source.length <= line + 1) {
    return make('p.faint', 'The source was not found. Name its folder with -XX:SourcePath.');
  }
  const first = choices.wholeMethods ? Math.max(1, Math.min(...numbers) - 1) : Math.max(1, line - 2);
  const lines = source.slice(first + 1, (choices.wholeMethods ? Math.max(...numbers) : line + 2) + 2);
  const indent = Math.min(...lines.filter(text => text.trim()).map(text => text.search(/\S/)));
  return listing(lines.map((text, index) => `${String(first + index).padStart(3)} ${text.slice(indent)}`),
    line - first, Infinity);
}

/** @param {string} instruction @returns {string} Without packages and descriptors, unless it has a string. */
function abridged(instruction) {
  return instruction.includes('"') ? instruction : instruction.replace(/\b([a-z]\w*\.)+(?=[A-Z])|\(.*$/g, '');
}

/** @param {Item} item @returns {string} */
function instructionLine(item) {
  return `${String(item.start).padStart(3)} ${abridged(item.text)}`;
}

/** @param {Method} method @param {Row} frame @returns {HTMLElement} */
function codeView(method, frame) {
  const now = instructionOf(method, frame);
  const lines = method.code.map(instructionLine);
  const handlers = method.handlers.map(row => make(row.start <= now.start && now.start < row.end ? 'div.now' : 'div',
    `${row.start} to ${row.end}: ${shortName(row.text)} → ${row.number}`));
  return make('div.pair',
    make('div', make('h4', 'Source'), sourceView(method, now.number)),
    make('div', make('h4', 'Bytecode'), listing(lines, method.code.indexOf(now), choices.wholeMethods ? Infinity : 3),
      handlers.length > 0 && [make('h4', 'Exception table: PCs, type → handler'), make('div.listing', handlers)]));
}

/** @param {Method} method @param {Row} frame @param {number} slot @returns {string} */
function localName(method, frame, slot) {
  const bci = +frame[FRAME.bci], names = method.names.filter(item => item.number === slot);
  const live = names.find(item => item.start <= bci && bci < item.end);
  if (live) return live.text;
  if (frame[FRAME.values + slot] === '-') {
    const [coming] = names.filter(item => item.start > bci).sort((a, b) => a.start - b.start);
    return coming ? coming.text : '';
  }
  const [stale] = names.filter(item => item.end <= bci).sort((a, b) => b.end - a.end);
  return stale ? `formerly ${stale.text}` : '';
}

/** @param {Row} frame @param {number} first @param {number} end @param {(slot: number, last: string) => string} label
 *  @returns {HTMLElement[]} A long or a double is one cell, twice as wide. */
function slotCells(frame, first, end, label) {
  const cells = [];
  for (let slot = first; slot < end && FRAME.values + slot < frame.length; slot++) {
    const value = frame[FRAME.values + slot], isWide = value[0] === 'J' || value[0] === 'D';
    const title = [label(slot, isWide ? `–${slot + 1}` : ''), TYPE_NAMES[value[0]]].filter(Boolean).join(' · ');
    const cell = make('div.cell', make('small', title), valueView(value));
    cell.classList.toggle('wide', isWide);
    cell.classList.toggle('changed', value.length > 1 && recording.changed(frame[0], FRAME.values + slot));
    cells.push(cell);
    if (isWide) slot++;
  }
  return cells;
}

/** @param {Row} frame @param {Method} method @returns {Child} The method that the call named, if the receiver chose another. */
function selectionNote(frame, method) {
  const caller = recording.find(frame[FRAME.caller]), calling = caller && recording.methods.get(caller[FRAME.method]);
  const [, named] = caller && calling && /^invoke(?:virtual|interface) #\d+ ([^(]*)/.exec(instructionOf(calling, caller).text) || [];
  return Boolean(named) && named !== method.name &&
    make('p.selected.faint', `The call resolved to ${shortName(named)}, and the receiver's class selected this method.`);
}

/** @type {Record<string, string>} How the user's methods run when they are not stepped. */
const FRAME_KINDS = {interpreted: 'interpreted', compiled: 'machine code', inlined: 'inlined into its caller, with no frame of its own'};

/** @param {Row} frame @returns {HTMLElement} */
function frameView(frame) {
  const kind = FRAME_KINDS[frame[FRAME.method]];
  if (kind) return make('div.frame.unstepped', make('b', shortName(frame[FRAME.name])), make('small', ' ' + kind));
  const method = recording.methods.get(frame[FRAME.method]);
  if (!method) {
    const isNative = frame[FRAME.method] === 'native';
    return make(isNative ? 'div.frame.native' : 'div.frame.folded', frame[FRAME.name], isNative && ' (native frame)');
  }
  const now = instructionOf(method, frame), size = FRAME_HEADER_BYTES + 8 * (method.locals + method.stack);
  const locals = slotCells(frame, 0, method.locals, (slot, last) => `${slot}${last} ${localName(method, frame, slot)}`.trim());
  const moment = recording.moments[recording.now];
  const isAbandoned = moment.kind === 'throw' && moment.frame === frame[0] && now.text.startsWith('invoke');
  const operands = isAbandoned ? [make('span.faint', 'dropped by the exception')] : slotCells(frame, method.locals, Infinity, () => '');
  return make('div.frame.java', make('b', shortName(method.name)),
    make('small', ` ${now.number < 0 ? '' : `line ${now.number}, `}pc ${now.start} · ${size} B`), selectionNote(frame, method),
    make('div.cells.locals', make('span.faint', 'locals'), locals.length > 0 ? locals : make('span.faint', 'none')),
    make('div.cells.operands', make('span.faint', 'operands'), operands.length > 0 ? operands : make('span.faint', 'empty'),
      make('span.faint', `(room for ${method.stack})`)));
}

/** @param {Row[]} frames @param {number} first @returns {number} How many frames below it are of the same method. */
function countRepeats(frames, first) {
  let end = first + 1;
  while (end < frames.length && frames[end][FRAME.method] === frames[first][FRAME.method]) end++;
  return end - first - 1;
}

/** @param {Row[]} frames @returns {Child[]} With each run of the JDK's frames as one line, but a native one on top. */
function stackView(frames) {
  const views = [];
  const isFolded = (/** @type {number} */ index) => !choices.showsJdk && index < frames.length &&
    !recording.methods.has(frames[index][FRAME.method]) && !(frames[index][FRAME.method] in FRAME_KINDS) &&
    (index > 0 || frames[0][FRAME.method] !== 'native');
  let index = 0;
  while (index < frames.length && views.length < (choices.showsJdk ? 5 : 1) * MOST_FRAMES) {
    const first = index;
    while (isFolded(index)) index++;
    if (index - first < 2) {
      views.push(frameView(frames[first]));
      const repeats = countRepeats(frames, first), method = recording.methods.get(frames[first][FRAME.method]);
      const foldsRepeats = method && repeats >= MOST_FRAMES;
      if (foldsRepeats) views.push(make('div.frame.folded', `${repeats} more frames of ${shortName(method.name)}`));
      index = first + 1 + (foldsRepeats ? repeats : 0);
    } else {
      const outermost = index < frames.length ? `, in ${frames[index - 1][FRAME.name]}` : ' that started this code';
      const natives = frames.slice(first, index).filter(frame => frame[FRAME.method] === 'native').length;
      views.push(make('div.frame.folded', `${index - first} frames of the JDK${outermost}`, natives > 0 && ` (${natives} native)`));
    }
  }
  return [...views, index < frames.length && make('div.frame.folded', `… and ${frames.length - index} older frames`)];
}

/** @typedef {{used: number, size: number}} Usage */

/** @param {Row} thread @returns {{java: Usage, native: Usage | undefined}} A frame's key has its distance from the base. */
function stacksOf(thread) {
  const top = recording.find(thread[THREAD.frame]), method = top && recording.methods.get(top[FRAME.method]);
  const native = recording.find('n' + thread[0].slice(1));
  return {java: {used: (top ? +top[0].split('.')[1] : 0) + (method ? 8 * method.stack : 0), size: +thread[THREAD.stackSize]},
    native: native && {used: +native[1], size: +native[2]}};
}

/** @param {Row} thread @returns {HTMLElement} */
function threadView(thread) {
  const id = thread[0].slice(1), frames = recording.frames(thread);
  const own = frames.find(frame => recording.methods.has(frame[FRAME.method]));
  const method = own && recording.methods.get(own[FRAME.method]);
  let pc = own ? own[FRAME.bci] : '';
  if (frames.length > 0 && frames[0] !== own) {
    pc = frames[0][FRAME.method] === 'native' ? 'undefined, in a native method' :
      recording.methods.size === 0 ? 'not recorded at full speed' : 'inside the JDK';
    if (own) pc += `; the saved PC of its caller is ${own[FRAME.bci]}`;
  }
  const {java, native} = stacksOf(thread), overflow = recording.patchOf('e' + id);
  const awaited = recording.object(thread[THREAD.awaits]), moment = recording.moments[recording.now];
  let status = moment.thread === id ? 'running' : thread[THREAD.status];
  if (moment.kind === 'collection') status = 'stopped for the collection';
  const card = make('div.card.thread',
    make('h3', threadName(id), ' ', make('small.status', status,
      awaited && [' on ', objectLink(awaited)])),
    make('p.pc', 'PC: ', make('b', pc),
      method && own === frames[0] && make('small', `, the offset of a bytecode in ${shortName(method.name)}`)),
    method && own && codeView(method, own),
    make('div.gauges', gauge('Java stack', java.used, java.size, threadColour(id)),
      native && gauge('Native stack', native.used, native.size, threadColour(id))),
    overflow && make('p.overflow',
      make('span.alarm', `The ${overflow.row[OVERFLOW.stack]} stack ran out`), ' at ', stepLink(overflow.moment)),
    make('h4', 'Frames, newest first'), stackView(frames));
  card.style.setProperty('--thread', threadColour(id));
  return card;
}

function renderThreads() {
  const running = 't' + recording.moments[recording.now].thread, threads = recording.all('t');
  const shown = threads.filter((thread, index) => index < MOST_THREADS || thread[0] === running);
  fill('threads', shown.map(threadView),
    shown.length < threads.length && make('p.faint', `… and ${threads.length - shown.length} more threads`),
    threads.length === 0 && make('p.card', 'The threads have ended, and their PCs and stacks are gone with them.'));
}

/* ---- Monitors */

/** @param {string} value @returns {Row | undefined} The thread that holds its monitor, or that holds it as a lock. */
function ownerOf(value) {
  const lock = recording.object(value);
  const exclusive = lock && fieldsOf(lock).find(field => field.name === 'exclusiveOwnerThread');
  return recording.all('t').find(thread =>
    thread.includes(value, THREAD.locks) || (exclusive && thread[THREAD.object] === exclusive.value));
}

/** @returns {Row[]} Threads of which each waits for a lock of the next, or none. */
function findDeadlock() {
  for (const first of recording.all('t')) {
    /** @type {Row[]} */
    const chain = [];
    /** @type {Row | undefined} */
    let thread = first;
    while (thread && !chain.includes(thread) && ['blocked', 'parked'].includes(thread[THREAD.status])) {
      chain.push(thread);
      thread = ownerOf(thread[THREAD.awaits]);
    }
    if (thread === first && chain.length > 1) return chain;
  }
  return [];
}

function renderMonitors() {
  const threads = recording.all('t');
  const values = new Set(threads.flatMap(thread => thread.slice(THREAD.awaits)).filter(value => recording.object(value)));
  const rows = [...values].map(value => {
    const cell = (/** @type {string} */ title, /** @type {Row[]} */ members) => make('div.cell', make('small', title),
      members.length > 0 ? members.flatMap(thread => [threadName(thread[0].slice(1)), ' ']) : make('span.faint', 'none'));
    const queue = (/** @type {string[]} */ ...statuses) =>
      threads.filter(thread => thread[THREAD.awaits] === value && statuses.includes(thread[THREAD.status]));
    const owner = ownerOf(value);
    return make('div.cells.monitor', make('div.cell', make('small', 'object'), valueView(value)),
      cell('owner', owner ? [owner] : []), cell('entry queue', queue('blocked', 'parked')), cell('wait set', queue('waiting')));
  });
  fill('monitors', make('h3', 'Monitors ', rows.length === 0 && make('small', 'none is held or awaited')), rows);
}
