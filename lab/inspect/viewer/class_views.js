/* lab/inspect/viewer/class_views.js: the method area, class files, and what the VM refused. */

const MOST_CLASSES = 12;
const MOST_OF_ONE_NAME = 2;
const MOST_LOADERS = 5;
const PARTS_AROUND_FAULT = 4;
const PACKAGES = /\b([a-z]\w*\.)+(?=[A-Z])/g;

/** @param {Item[]} parts @returns {HTMLElement} */
function partsView(parts) {
  return make('div.parts', make('div.faint', ['offset', 'bytes', 'field'].map(title => make('span', title))),
    parts.map(part => {
      const [digits, ...label] = part.text.split(' ');
      return make(part.kind === 'X' ? 'div.fault' : 'div', make('span.faint', String(part.start)),
        make('span', digits.replace(/\w\w/g, '$& ')), make('span', label.join(' ')));
    }));
}

/** @param {Row} file @param {string} id @returns {HTMLElement} */
function classFileView(file, id) {
  return fold('file' + id, `Class file: ${file[FILE.size]} bytes, field by field`, false, () => {
    const parts = parseItems(file, FILE.parts);
    return [partsView(parts), parts[parts.length - 1].end < +file[FILE.size] && make('p.faint', 'The rest was not recorded.')];
  });
}

/** @param {Row} file @returns {Child[]} */
function refusedFileView(file) {
  const parts = parseItems(file, FILE.parts), fault = parts.findIndex(part => part.kind === 'X');
  return [make('p', make('b', file[FILE.name]), ' was not loaded. ', make('span.alarm', shortName(file[FILE.error]))),
    fault >= 0 && make('h4', `The parser stopped at the marked field, at offset ${parts[fault].start}`),
    fault >= 0 && partsView(parts.slice(Math.max(0, fault - PARTS_AROUND_FAULT), fault + 2)), classFileView(file, file[0])];
}

/** @param {Row} row @returns {Child[]} */
function refusedCodeView(row) {
  const items = parseItems(row, METHOD_ITEMS), code = items.filter(item => item.kind === 'B');
  const [headline, ...details] = items.filter(item => item.kind === 'W').map(item => item.text);
  const clash = details.map(line => /^Type (.*) is not assignable to (.*)/.exec(line)).find(Boolean);
  const cell = (/** @type {string} */ title, /** @type {string} */ text) =>
    make('div.cell', make('small', title), make('span.value', text));
  return [make('p', make('b', row[1]), ' is in a class that loaded, but the verifier refused it. ', make('span.alarm', headline)),
    make('div.pair',
      make('div', make('h4', 'Bytecode, with the failing instruction'),
        listing(code.map(instructionLine), code.findIndex(item => item.start === +row[2]), 4, 'fault')),
      make('div', make('h4', 'Types at that instruction'),
        clash && make('div.cells.clash', cell('expected', clash[2]), cell('found', clash[1])) || undefined,
        make('div.listing', details.filter(line => !clash || line !== clash[0] && line !== 'Reason:').map(line => make('div', line)))))];
}

/** @param {Row} row @returns {boolean} */
function isRefusal(row) {
  return row[0][0] === 'v' || (row[0][0] === 'k' && row[FILE.error] !== '');
}

function renderRefusals() {
  const rows = [...recording.all('k'), ...recording.all('v')].filter(isRefusal).slice(-MOST_CLASSES);
  byId('refusals').hidden = rows.length === 0;
  fill('refusals', make('h3', 'Refused classes'),
    rows.map(row => make('div.class', row[0][0] === 'k' ? refusedFileView(row) : refusedCodeView(row))));
}

/* ---- The method area */

/** @param {Row} entry @returns {HTMLElement} */
function entryView(entry) {
  const isResolved = entry.length > ENTRY.target;
  return make(isResolved && recording.changed(entry[0], ENTRY.target) ? 'div.entry.changed' : 'div.entry',
    make('span', make('span.faint', `#${entry[0].split('.')[1]} ${entry[ENTRY.kind]} `), entry[ENTRY.symbol]),
    !isResolved ? make('span.faint', 'still a symbol') :
      entry[ENTRY.object] ? valueView(entry[ENTRY.object]) : make('b', `→ ${entry[ENTRY.target].replace(PACKAGES, '')}`));
}

/** @param {Row} klass @returns {boolean} Whether it is from the class path, or from a source file that is run directly. */
function hasJdkLoader(klass) {
  return klass[CLASS.permanent] === '1' || klass[CLASS.loader].startsWith('com.sun.tools.javac.');
}

/** @param {Row} klass @param {Row[]} entries @returns {HTMLElement} */
function classView(klass, entries) {
  const mirror = recording.object(klass[CLASS.mirror]), loader = recording.object(klass[CLASS.loaderObject]);
  const pool = entries.filter(entry => entry[0].startsWith(`p${klass[0].slice(1)}.`));
  const resolved = pool.filter(entry => entry.length > ENTRY.target);
  const file = recording.all('k').reverse().find(row => row[FILE.name] === klass[CLASS.name] && !isRefusal(row) &&
    /** @type {Patch} */ (recording.patchOf(row[0])).moment <= recording.history(klass[0], () => '')[0].moment);
  const order = ['loaded', 'linked', 'initializing', 'initialized', 'erroneous'];
  let reached = -1;
  const stages = recording.history(klass[0], row => row[CLASS.stage]).flatMap(({row, moment}) => {
    const stage = order.indexOf(row[CLASS.stage]), before = reached;
    reached = stage;
    const passed = order.filter((name, index) => index === stage || (index > before && index < Math.min(stage, 2)));
    return [before >= 0 && '; ', passed.join(', ') + (moment > 0 ? ' by ' : ' at the start'), moment > 0 && stepLink(moment - 1)];
  });
  return make('div.class',
    make('p', make(recording.changed(klass[0], CLASS.stage) ? 'b.changed' : 'b', klass[CLASS.name]), make('small.stages', ' ', stages)),
    loader && !hasJdkLoader(klass) && make('p.faint', 'Defined by ', objectLink(loader)),
    mirror && mirror.length > OBJECT.fields &&
      [make('h4', 'Statics, which lie in the heap object ', objectLink(mirror)), fieldCells(mirror, Infinity)],
    fold('pool' + klass[0], `Run-time constant pool: ${resolved.length} of ${pool.length} symbols resolved`, false,
      () => [make('div.entry.faint', make('span', 'symbol in the class file'), make('span', 'target at run time')),
        ...pool.map(entryView)]),
    !choices.toggled.has('pool' + klass[0]) && resolved.filter(entry => recording.changed(entry[0], ENTRY.target)).map(entryView),
    file && classFileView(file, klass[0]));
}

/** @param {Row[]} classes @returns {Child[]} One line for the loaders of each class, the largest first. */
function loadersView(classes) {
  /** @type {Map<string, number>} A class's row has its loader's size as of the class's last stage. */
  const sizes = new Map();
  for (const klass of classes) {
    sizes.set(klass[CLASS.loaderObject], Math.max(+klass[CLASS.bytes], sizes.get(klass[CLASS.loaderObject]) || 0));
  }
  /** @type {Map<string, {count: number, size: number}>} */
  const kinds = new Map();
  for (const [value, size] of sizes) {
    const loader = recording.object(value), type = loader ? shortName(loader[OBJECT.type]) : 'others';
    const sum = kinds.get(type) || {count: 0, size: 0};
    kinds.set(type, {count: sum.count + 1, size: sum.size + size});
  }
  return [...kinds].sort((a, b) => b[1].size - a[1].size).slice(0, MOST_LOADERS).map(([type, {count, size}]) =>
    make('p.loaders.faint', `${bytes(size)} is set aside for ${count === 1 ? 'the loader' : `${count} loaders of type`} ${type}`));
}

/** @param {Row} areas */
function renderClasses(areas) {
  const classes = recording.all('c'), entries = recording.all('p');
  const unloaded = [...recording.tables.c.values()].filter(patch => patch.row.length === 1);
  /** @type {Map<string, number>} */
  const seen = new Map();
  const shown = choices.allClasses ? classes : classes.filter(klass => {
    const count = seen.get(klass[CLASS.name]) || 0;
    seen.set(klass[CLASS.name], count + 1);
    return count < MOST_OF_ONE_NAME;
  }).slice(0, MOST_CLASSES);
  const limit = +areas[AREAS.metaspaceLimit], used = +areas[AREAS.metaspace];
  fill('classes',
    make('h3', 'Method area ',
      make('small', `outside the heap; ${+areas[AREAS.classes] - classes.length} classes of the JDK are not shown`)),
    limit > 0 ? gauge("Classes loaded since start-up, the JDK's too", used, limit) :
      make('p.faint', `${bytes(used)} of classes loaded since start-up, the JDK's too, with no limit`),
    loadersView(classes), shown.map(klass => classView(klass, entries)),
    shown.length < classes.length && link(`show ${classes.length - shown.length} more classes`, () => {
      choices.allClasses = true;
      render();
    }),
    unloaded.slice(-MOST_LOADERS).map(({replaced, moment}) =>
      replaced && make('p.class', `${replaced.row[CLASS.name]} was unloaded at `, stepLink(moment))),
    unloaded.length > MOST_LOADERS && make('p.faint', `${unloaded.length} classes have been unloaded in all.`));
}
