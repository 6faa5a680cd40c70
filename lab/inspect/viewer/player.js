/* lab/inspect/viewer/player.js: moving through the recording, and saying what happens at each moment. */

const MOST_LANES = 8;
const MOST_MISHAPS = 4;
const LANE_PIXELS = 1200;

/** @type {[RegExp, string][]} The first that matches a bytecode's name explains it. */
const MEANINGS = [
  [/^.const|^.ipush|^ldc/, 'pushes a constant onto the operand stack'],
  [/^.aload/, 'pops an array and an index, and pushes that element'],
  [/^.astore/, 'pops an array, an index and a value, and stores the element in the heap'],
  [/^.load/, 'copies a local slot onto the operand stack'],
  [/^.store/, 'pops a value into a local slot'],
  [/^iinc/, 'adds to a local slot in place'],
  [/^dup/, 'copies the top of the operand stack'],
  [/^pop/, 'drops the top of the operand stack'],
  [/^.(add|sub|mul|div|rem|and|or|xor|u?sh|cmp)/, 'pops two values and pushes the result'],
  [/^.2.|^.neg/, 'replaces the top value'],
  [/^if|switch/, 'pops and tests, to choose the next PC'],
  [/^goto/, 'sets the PC'],
  [/^jsr/, 'pushes a return address, and jumps to a subroutine'],
  [/^ret$/, 'sets the PC to the return address in a local slot'],
  [/^return/, 'pops the frame'],
  [/^.return/, "pops the frame, and pushes the result onto the caller's operand stack"],
  [/^get/, 'copies a field from shared memory onto the operand stack'],
  [/^put/, 'pops a value into a field in shared memory'],
  [/^invokedynamic/, 'calls code that the JDK makes for this place, such as a lambda or a concatenation'],
  [/^invoke/, 'pushes a frame, whose first locals are the arguments on the operand stack'],
  [/^new$|newarray/, 'allocates a zeroed object in the heap, and pushes a reference to it'],
  [/^athrow/, 'throws the exception on top of the operand stack'],
  [/^monitorenter/, "takes the object's monitor, or waits in its entry queue"],
  [/^monitorexit/, "gives the object's monitor up"],
];

/** @param {Moment} moment @returns {Child[]} */
function storyOf(moment) {
  const frame = recording.find(moment.frame), method = frame && recording.methods.get(frame[FRAME.method]);
  if (moment.kind === 'step' && frame && method) {
    const name = instructionOf(method, frame).text.split(' ')[0], meaning = MEANINGS.find(([pattern]) => pattern.test(name));
    return [threadName(moment.thread), ' is about to run ', make('b', name), meaning && `, which ${meaning[1]}.`];
  }
  if (moment.kind === 'throw' && method) {
    return [threadName(moment.thread), ` seeks a handler in ${shortName(method.name)} for the exception `, valueView(moment.detail),
      '. If no row of the exception table fits, the frame is dropped.'];
  }
  if (moment.kind === 'collection') {
    const patches = recording.patches.slice(recording.now > 0 ? recording.moments[recording.now - 1].end : 0, moment.end);
    const freed = patches.filter(({row}) => row[0][0] === 'o' && row.length === 1).length;
    return [make('b', moment.detail), `: every thread was stopped, and ${freed} of your objects ${freed === 1 ? 'was' : 'were'} freed.`];
  }
  if (moment.kind === 'compiler') return compilerStory(recording.compilerEvents[+moment.detail].row);
  if (moment.kind === 'end') return ['The program has ended.'];
  if (moment.kind === 'lull' && recording.methods.size === 0) return ['The program is running at full speed, or waiting.'];
  return [moment.kind === 'stuck' ? 'Every thread is waiting, with no time limit.' : 'The threads are waiting, or working inside the JDK.'];
}

/** @param {Patch} mishap @returns {HTMLElement} */
function mishapView({row, moment}) {
  const isOverflow = row[0][0] === 'e';
  return make('span', isOverflow ? `The ${row[OVERFLOW.stack]} stack of ${row[OVERFLOW.thread]} runs out at ` :
    `The ${row[0][0] === 'v' ? 'verifier' : 'loader'} refuses ${row[1]} at `, link(`step ${moment + 1}`, () => {
    goTo(moment);
    byId(isOverflow ? 'threads' : 'refusals').scrollIntoView({block: 'nearest'});
  }), '. ');
}

function renderNotices() {
  const cycle = findDeadlock(), isCut = recording.moments[recording.moments.length - 1].kind !== 'end';
  fill('notices',
    recording.findings.map(({moment, text, advice}) =>
      make('p.notice.alarm', make('b', text.replace(/^(\w+): (?=.*\b\1\b)/i, '')),
        '. Found at ', stepLink(moment), advice && `. To fix it, ${advice}`)),
    cycle.length > 0 && make('p.notice.alarm', make('b', 'Deadlock. '), cycle.flatMap((thread, index) =>
      [threadName(thread[0].slice(1)), ' waits for a lock that ', threadName(cycle[(index + 1) % cycle.length][0].slice(1)), ' holds. '])),
    recording.mishaps.length > 0 && make('p.notice.mishaps', recording.mishaps.slice(0, MOST_MISHAPS).map(mishapView)),
    recording.omissions.map(text => make('p.notice', text)),
    isCut && make('p.notice', 'The program was killed, or was still running, when this recording stopped.'));
}

function render() {
  const areas = recording.find('a') || [], total = recording.moments.length;
  fill('count', `Step ${recording.now + 1} of ${total}`);
  fill('story', storyOf(recording.moments[recording.now]));
  byId('cursor').style.left = `${100 * (recording.now + 0.5) / total}%`;
  renderNotices();
  renderThreads();
  renderHomes();
  renderRefusals();
  renderMonitors();
  renderHeap(areas);
  renderClasses(areas);
  renderCompiledCode(areas);
  renderStrings(areas);
  renderDirectMemory(areas);
  renderProcess(areas);
}

/** @param {number} moment */
function goTo(moment) {
  recording.seek(moment);
  render();
}

/** @param {string} unit @param {number} index @returns {boolean} Whether a move by that unit stops there. */
function begins(unit, index) {
  const moments = recording.moments, moment = moments[index];
  if (unit === 'bytecode') return true;
  if (unit === 'collection') return moment.kind === 'collection';
  if (moment.kind !== 'step') return false;
  let before = index - 1;
  while (before >= 0 && (moments[before].kind !== 'step' || (unit !== 'switch' && moments[before].thread !== moment.thread))) before--;
  if (before < 0) return true;
  if (unit === 'switch') return moments[before].thread !== moment.thread;
  return moments[before].frame !== moment.frame || (unit === 'line' && moments[before].line !== moment.line);
}

/** @param {string} unit @param {number} direction */
function move(unit, direction) {
  let index = recording.now + direction;
  while (index > 0 && index < recording.moments.length - 1 && !begins(unit, index)) index += direction;
  goTo(index);
}

/** @param {Child} title @param {string} colour @param {(moment: Moment) => boolean} belongs @returns {HTMLElement} */
function lane(title, colour, belongs) {
  const canvas = Object.assign(document.createElement('canvas'), {width: LANE_PIXELS, height: 1});
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d')), scale = LANE_PIXELS / recording.moments.length;
  pen.fillStyle = colour;
  let painted = 0;
  recording.moments.forEach((moment, index) => {
    const left = Math.floor(index * scale), right = Math.max(left + 1, Math.floor((index + 1) * scale));
    if (right <= painted || !belongs(moment)) return;
    pen.fillRect(left, 0, right - left, 1);
    painted = right;
  });
  return make('div.lane', make('span', title), canvas);
}

function drawTimeline() {
  const ids = [...recording.threadNames.keys()], others = new Set(ids.slice(MOST_LANES));
  const collects = (/** @type {Moment} */ moment) => moment.kind === 'collection';
  fill('lanes',
    ids.slice(0, MOST_LANES).map(id => lane(threadName(id), threadColour(id, '55%'), moment => moment.thread === id && !collects(moment))),
    others.size > 0 && lane('other threads', 'gray', moment => others.has(moment.thread)),
    recording.moments.some(collects) && lane('collections', 'gray', collects),
    recording.compilerEvents.length > 0 && lane('compiler', 'gray', moment => moment.kind === 'compiler'));
}

/** @param {KeyboardEvent} event @param {string} unit */
function obeyKey(event, unit) {
  /** @type {Record<string, string>} */
  const units = {l: 'line', c: 'call', t: 'switch', g: 'collection'};
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId('variable')) return;
  if (key === 'arrowright' || key === 'arrowleft') move(unit, key === 'arrowright' ? 1 : -1);
  else if (key === 'home' || key === 'end') goTo(key === 'home' ? 0 : Infinity);
  else if (key in units) move(units[key], event.shiftKey ? -1 : 1);
  else return;
  event.preventDefault();
}

function connectControls() {
  const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
  byId('first').onclick = () => goTo(0);
  byId('last').onclick = () => goTo(Infinity);
  byId('back').onclick = () => move(input('unit').value, -1);
  byId('forward').onclick = () => move(input('unit').value, 1);
  byId('whole').onchange = byId('unfold').onchange = () => {
    choices.wholeMethods = input('whole').checked;
    choices.showsJdk = input('unfold').checked;
    render();
  };
  byId('variable').oninput = () => {
    choices.variable = input('variable').value.trim();
    renderHomes();
  };
  document.onkeydown = event => obeyKey(event, input('unit').value);
  byId('timeline').onpointerdown = byId('timeline').onpointermove = event => {
    const {left, width} = byId('timeline').getBoundingClientRect();
    if (event.buttons === 1) goTo(Math.floor((event.clientX - left) / width * recording.moments.length));
  };
}

/** @returns {number} The step that the address names, or the first finding, or a deadlock, or the start. */
function openingMoment() {
  if (/^#\d+$/.test(location.hash)) return +location.hash.slice(1) - 1;
  if (recording.findings.length > 0) return recording.findings[0].moment;
  const stuck = recording.moments.map(moment => moment.kind).lastIndexOf('stuck');
  recording.seek(stuck < 0 ? Infinity : stuck);
  return findDeadlock().length > 0 ? recording.now : 0;
}

document.addEventListener('DOMContentLoaded', () => {
  recording = new Recording(byId('rows').textContent || '');
  if (recording.moments.length === 0) {
    fill('story', 'No step was recorded: none of the program ran, or -Xexplore found no schedule that fails.');
    return;
  }
  const [first] = recording.methods.values();
  if (first) document.title = byId('title').textContent = `${shortName(first.name).split('.')[0]} on Heddle`;
  if (!first && recording.compilerEvents.length > 0) { /* It ran at full speed. */
    byId('refusals').after(byId('compiled'));
    byId('unit').children[0].textContent = 'event';
  }
  drawTimeline();
  connectControls();
  goTo(openingMoment());
});
