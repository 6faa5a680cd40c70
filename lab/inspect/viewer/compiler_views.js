/* lab/inspect/viewer/compiler_views.js: what the compiler made of each method, and what became of that code. */

const EVENT = {kind: 1, number: 2, why: 3};
const COMPILED = {method: 3, descriptor: 4, loopLine: 5, bytecodes: 6, size: 7, assumptions: 8, isCut: 9, items: 10};
const FALLBACK = {thread: 3, place: 4, frames: 5, objects: 6};
const MOST_COMPILATIONS = 12;

/** @type {[string, string][]} Each kind of item with its heading. */
const ITEM_HEADINGS = [
  ['inlined', 'Inlined, so these calls push no frame'],
  ['removed', 'Not allocated: their fields are values in registers or the frame'],
  ['elided', 'Not locked: no other thread can reach the object'],
  ['allocated', 'Still allocated in the heap'],
  ['locked', 'Still locked'],
];

/** @param {number} count @param {string} noun @returns {string} */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} cell A line and a method. @returns {string} */
function placeName(cell) {
  const [line, ...name] = cell.split(' ');
  return shortName(name.join(' ')) + (+line > 0 ? `, line ${line}` : '');
}

/** @param {Row} code @returns {string} */
function compiledName(code) {
  const line = code[COMPILED.loopLine];
  return (line === '' ? '' : `the loop ${+line > 0 ? `at line ${line} ` : ''}of `) + shortName(code[COMPILED.method]);
}

/** @param {Row} event @returns {Row | undefined} The event that made the code. */
function compilationOf(event) {
  const made = recording.compilerEvents.find(({row}) =>
    row[EVENT.kind] === 'compiled' && row[EVENT.number] === event[EVENT.number]);
  return made && made.row;
}

/** @param {Row} event Any but a compilation. @returns {Child[]} */
function fateOf(event) {
  const kind = event[EVENT.kind], objects = +event[FALLBACK.objects];
  if (kind === 'invalid' || kind === 'retired')
    return [`It is ${kind === 'invalid' ? 'thrown away' : 'retired'}: ${event[EVENT.why]}.`];
  return [`${kind === 'guard' ? 'A guess fails' : 'The code cannot go on'} in ${placeName(event[FALLBACK.place])}. `,
    threadName(event[FALLBACK.thread]),
    ` returns to the interpreter with ${counted(+event[FALLBACK.frames], 'frame')} for the compiled one`,
    objects > 0 ? `, and allocates ${counted(objects, 'removed object')} after all.` : '.'];
}

/** @param {Row} event @returns {Child[]} */
function compilerStory(event) {
  const code = compilationOf(event), name = make('b', code ? compiledName(code) : 'a method');
  return event[EVENT.kind] === 'compiled' ? ['The compiler has turned ', name, ' into machine code.'] :
    ['This concerns the machine code for ', name, '. ', ...fateOf(event)];
}

/** @param {Row} code @param {string} kind @param {string} heading @returns {Child[]} */
function itemsView(code, kind, heading) {
  /** @type {Map<string, {subject: string, place: string, count: number}>} */
  const items = new Map();
  for (let cell = COMPILED.items; cell < code.length; cell += 3) {
    const [itsKind, subject, place] = code.slice(cell, cell + 3), same = items.get(subject + place);
    if (itsKind === kind) items.set(subject + place, {subject, place, count: same ? same.count + 1 : 1});
  }
  const prefix = kind === 'inlined' ? '' : 'new ';
  return items.size === 0 ? [] : [make('h4', heading), ...[...items.values()].map(({subject, place, count}) =>
    make(`div.entry.${kind}`, make('span', subject === '' ? 'synchronized' : prefix + shortName(subject), count > 1 && ` × ${count}`),
      make('span.faint', placeName(place))))];
}

/** @param {CompilerEvent} made @param {CompilerEvent[]} events All so far. @returns {HTMLElement} */
function compilationView(made, events) {
  const code = made.row, own = events.filter(({row}) => row[EVENT.number] === code[EVENT.number]);
  const isSameEntry = (/** @type {Row} */ row) =>
    [COMPILED.method, COMPILED.descriptor, COMPILED.loopLine].every(cell => row[cell] === code[cell]);
  const end = own.map(({row}) => row[EVENT.kind]).filter(kind => kind === 'invalid' || kind === 'retired').pop();
  const isReplaced = events.some(({row, moment}) => moment > made.moment && row[EVENT.kind] === 'compiled' && isSameEntry(row));
  const isNow = own.some(({moment}) => moment === recording.now), assumptions = +code[COMPILED.assumptions];
  const sizes = `${code[COMPILED.bytecodes]} B of bytecode became ${bytes(+code[COMPILED.size])} of machine code`;
  return make('div.class.compilation',
    make('p', make(isNow ? 'b.changed' : 'b', compiledName(code)), make('small', ' compiled at ', stepLink(made.moment), '; ',
      end === 'invalid' ? 'thrown away' : end || (isReplaced ? 'replaced' : 'in use'))),
    fold(`compiled${code[EVENT.number]}.${isNow}`, sizes, isNow, () => [
      ...ITEM_HEADINGS.flatMap(([kind, heading]) => itemsView(code, kind, heading)),
      code[COMPILED.isCut] === '1' && make('p.faint', 'These lists were cut short.'),
      assumptions > 0 &&
        make('p.faint', `It makes ${counted(assumptions, 'assumption')} that a method is not overridden, or a class not extended.`)]),
    own.slice(1).map(({row, moment}) => make('p.fate', stepLink(moment), ': ', fateOf(row))));
}

/** @param {Row} areas */
function renderCompiledCode(areas) {
  const events = recording.compilerEvents.filter(({moment}) => moment <= recording.now);
  const current = events.find(({moment}) => moment === recording.now);
  const isCurrent = (/** @type {CompilerEvent} */ {row}) =>
    Number(current !== undefined && current.row[EVENT.number] === row[EVENT.number]);
  const made = events.filter(({row}) => row[EVENT.kind] === 'compiled').reverse().sort((a, b) => isCurrent(b) - isCurrent(a));
  const hasSteps = recording.methods.size > 0;
  fill('compiled', make('h3', 'Compiled code ', make('small', 'in a cache of its own, outside the heap')),
    hasSteps ? make('p.faint', 'Nothing is compiled while steps are recorded. Run with ', make('code', '-XX:RecordSteps=0'),
      ' to see what the compiler makes of your methods.') :
      gauge("Machine code, the JDK's too", +areas[AREAS.code], +areas[AREAS.codeLimit]),
    made.slice(0, MOST_COMPILATIONS).map(event => compilationView(event, events)),
    made.length > MOST_COMPILATIONS && make('p.faint', `… and ${made.length - MOST_COMPILATIONS} earlier ones`),
    !hasSteps && made.length === 0 && make('p.faint', 'None of your methods has been compiled so far.'));
}
