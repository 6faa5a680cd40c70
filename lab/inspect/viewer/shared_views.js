/* lab/inspect/viewer/shared_views.js: the heap, the method area, the intern table and direct memory. */

const MOST_OBJECTS_PER_SPACE = 24;
const MOST_CLASSES = 40;
const MOST_MOVES = 20;

/** @typedef {{text: string, from?: Row, isWeak?: boolean}} Holder */

/** @returns {Map<string, Holder>} For each object that a root reaches, the last link of a shortest path to it.
 *  Paths through a Reference are tried last. */
function trace() {
  /** @type {Map<string, Holder>} */
  const holders = new Map();
  /** @type {Row[]} */
  const queue = [];
  /** @type {[string, Holder][]} */
  const weakLinks = [];
  const reach = (/** @type {string} */ value, /** @type {Holder} */ holder) => {
    const object = recording.object(value);
    if (!object || holders.has(object[0])) return;
    holders.set(object[0], holder);
    queue.push(object);
  };
  for (const thread of recording.all('t')) {
    for (const frame of recording.frames(thread)) {
      const method = recording.methods.get(frame[FRAME.method]);
      if (!method) continue;
      frame.slice(FRAME.values).forEach((value, slot) => {
        if (value[0] !== 'L') return;
        const name = localName(method, frame, slot);
        const place = slot < method.locals ? `slot ${slot}${name && ` (${name})`}` : 'the operand stack';
        reach(value, {text: `${place} of ${shortName(method.name)} in thread ${thread[THREAD.name]}`});
      });
    }
    for (const value of thread.slice(THREAD.object)) reach(value, {text: `the live thread ${thread[THREAD.name]}`});
  }
  for (const klass of recording.all('c').filter(row => row[CLASS.permanent] === '1')) {
    for (const value of [klass[CLASS.mirror], klass[CLASS.loaderObject]]) {
      reach(value, {text: `the loaded class ${klass[CLASS.name]}`});
    }
  }
  for (const entry of recording.all('p')) reach(entry[ENTRY.object], {text: `constant pool entry #${entry[0].split('.')[1]}`});

  const unloadable = recording.all('c').filter(row => row[CLASS.permanent] === '0');
  for (let next = 0, isWeak = false; next < queue.length || weakLinks.length > 0;) {
    if (next === queue.length) {
      isWeak = true;
      for (const [value, holder] of weakLinks.splice(0)) reach(value, holder);
      continue;
    }
    const from = queue[next++], itself = 'L' + from[0].slice(1);
    for (const {name, value} of fieldsOf(from)) {
      const text = `${from[OBJECT.role] === 'class' ? 'static field' : name[0] === '[' ? 'element' : 'field'} ${name}`;
      if (name === 'referent' && from[OBJECT.role] !== '') {
        weakLinks.push([value, {text: `${from[OBJECT.role]} referent`, from, isWeak: true}]);
      } else if (value[0] === 'L') {
        reach(value, {text, from, isWeak});
      }
    }
    for (const klass of unloadable) {
      if (klass[CLASS.name] === from[OBJECT.type]) reach(klass[CLASS.mirror], {text: 'class', from, isWeak});
      if (klass[CLASS.mirror] === itself) reach(klass[CLASS.loaderObject], {text: 'loader', from, isWeak});
      if (klass[CLASS.loaderObject] === itself) reach(klass[CLASS.mirror], {text: 'defined class', from, isWeak});
    }
  }
  return holders;
}

/** @param {Row} object @param {Map<string, Holder>} holders @returns {Child[]} */
function rootPath(object, holders) {
  const last = holders.get(object[0]);
  if (!last) {
    return ['Nothing shown here leads to it. It is garbage, which a collection will free, ',
      'unless the JDK holds it or an array does, beyond the 64 elements that are recorded.'];
  }
  /** @type {Child[]} */
  const path = [];
  for (let /** @type {Row | undefined} */ at = object; at;) {
    const holder = /** @type {Holder} */ (holders.get(at[0]));
    path.unshift(holder.from ? `, whose ${holder.text} ` : `Kept by ${holder.text} `, objectLink(at, '→ '));
    at = holder.from;
  }
  return [...path, last.isWeak && '. No strong path leads to it, so a collection may free it.'];
}

/** @param {Row} object @returns {HTMLElement[]} */
function accessesView(object) {
  /** @type {Map<string, Child[]>} */
  const byField = new Map();
  for (const [, field, thread, mode] of object[OBJECT.accesses].matchAll(/;([^;]*) (\d+) ([rw])/g)) {
    const earlier = byField.get(field);
    byField.set(field, [...earlier || [], earlier && ', ', mode === 'w' ? 'written by ' : 'read by ', threadName(thread)]);
  }
  return [...byField].map(([field, uses]) => make('p', make('code', field === '[]' ? 'elements' : field), ': ', uses));
}

/** @param {Map<string, Holder>} holders @returns {Child} */
function selectionView(holders) {
  if (!recording.patchOf(choices.object)) return undefined;
  const object = recording.find(choices.object);
  const place = (/** @type {Row} */ row) => row.length === 1 ? 'freed by a collection' :
    `${SPACE_NAMES[+row[OBJECT.pool]]} at +${row[OBJECT.offset]}, age ${row[OBJECT.age]} (${row[OBJECT.reason]})`;
  const moves = recording.history(choices.object, place), accesses = object ? accessesView(object) : [];
  const view = make('div',
    make('h3', objectName(moves[0].row), make('small', ` ${bytes(+moves[0].row[OBJECT.size])} `), link('close', () => {
      choices.object = '';
      render();
    })),
    object && [fieldCells(object, Infinity), make('h4', 'Why is this alive?'), make('p.path', rootPath(object, holders))],
    accesses.length > 0 && [make('h4', 'Touched by'), ...accesses],
    make('h4', 'Where it has been'), moves.slice(-MOST_MOVES).map(move => make('p.move', stepLink(move.moment), ` ${place(move.row)}`)));
  view.id = 'selection';
  return view;
}

/** @param {Row} areas @returns {Child[]} */
function spacesView(areas) {
  const [eden, survivor, old] = [0, 1, 2].map(pool => ({used: +areas[1 + 2 * pool], size: +areas[2 + 2 * pool]}));
  const bars = [eden, survivor, {used: 0, size: survivor.size}, old].map(({used, size}) => {
    const bar = make('div.bar', stretch(0, used, size));
    bar.style.flex = `${size} 0 0`;
    return bar;
  });
  const tlabs = recording.all('b').filter(tlab => tlab[2] === areas[AREAS.collections]);
  const start = Math.min(...tlabs.map(tlab => +tlab[0].slice(1))), end = Math.max(...tlabs.map(tlab => +tlab[0].slice(1) + +tlab[4]));
  const closeUp = tlabs.flatMap(tlab => {
    const offset = +tlab[0].slice(1), colour = threadColour(tlab[1]), whole = stretch(offset - start, +tlab[4], end - start, colour);
    bars[0].append(stretch(offset, +tlab[4], eden.size, colour));
    whole.style.opacity = '0.3';
    return [whole, stretch(offset - start, +tlab[3], end - start, colour)];
  });
  const usage = (/** @type {{used: number, size: number}} */ space) => `${bytes(space.used)} of ${bytes(space.size)}`;
  return [make('div.spaces', bars),
    make('p.faint', `From the left, to scale: Eden ${usage(eden)} · Survivor ${usage(survivor)} · the empty Survivor · ` +
      `old generation ${usage(old)}`),
    tlabs.length > 0 && make('div.tlabs', make('div.bar.thin', closeUp),
      make('p.faint', 'Eden close up. Each thread allocates in a buffer of its own, a TLAB, whose free part is pale: ',
        [...new Set(tlabs.map(tlab => tlab[1]))].flatMap(id => [threadName(id), ' '])))];
}

/** @returns {Child} */
function agesView() {
  const [, threshold, target, ...sizes] = recording.find('g') || [];
  let sum = 0;
  const rows = sizes.map((size, index) => +size > 0 && make('p', `Age ${index + 1}: ${bytes(+size)}, running sum ` +
    `${bytes(sum += +size)}${sum > +target ? ', over the line' : ''}`));
  return sum > 0 && fold('ages', `Age table: the next collection promotes from age ${threshold}`, false,
    () => [...rows, make('p.faint', `The line is at ${bytes(+target)}, by default half a Survivor.`)]);
}

/** @param {Row} object @param {Map<string, Holder>} holders @returns {HTMLElement} */
function objectView(object, holders) {
  const holder = holders.get(object[0]), age = +object[OBJECT.age];
  const notes = [age > 0 && `age ${age}`, !holder && 'no path found', holder && holder.isWeak && 'not strongly held'];
  const isFolded = !choices.showsJdk && /^(java|jdk|sun)\.(?!lang\.ref\.).*[^\]]$/.test(object[OBJECT.type]);
  const view = make('div.object', objectLink(object), make('small', ' ' + notes.filter(Boolean).join(', ')),
    holder && !isFolded && object[OBJECT.role] !== 'class' && object.length > OBJECT.fields && fieldCells(object, 8));
  view.classList.toggle('unreached', !holder);
  view.classList.toggle('selected', object[0] === choices.object);
  view.classList.toggle('changed', recording.changed(object[0], OBJECT.pool));
  return view;
}

/** @param {Row} areas */
function renderHeap(areas) {
  const holders = trace(), objects = recording.all('o');
  const classes = recording.all('c').filter(klass => klass[CLASS.permanent] === '1');
  const loaders = new Set(classes.map(klass => 'o' + klass[CLASS.loaderObject].slice(1)));
  const spaces = SPACE_NAMES.flatMap((name, pool) => {
    const here = objects.filter(object => +object[OBJECT.pool] === pool && !loaders.has(object[0])).reverse();
    const ranked = [...here.filter(object => holders.has(object[0])), ...here.filter(object => !holders.has(object[0]))];
    const shown = choices.allObjects ? ranked : ranked.slice(0, MOST_OBJECTS_PER_SPACE);
    shown.sort((a, b) => +a[0].slice(1) - +b[0].slice(1));
    return here.length === 0 ? [] : [make('h4', `Your objects in ${pool === 2 ? 'the old generation' : name}`),
      make(`div.objects.space${pool}`, shown.map(object => objectView(object, holders)),
        shown.length < here.length && link(`show ${here.length - shown.length} more`, () => {
          choices.allObjects = true;
          render();
        }))];
  });
  fill('heap', make('h3', 'Heap ', make('small', `limit ${bytes(+areas[AREAS.maximum])}, collections so far: ${areas[AREAS.collections]}`)),
    spacesView(areas), agesView(), selectionView(holders), spaces);
}

/* ---- The method area */

/** @param {Row} entry @returns {HTMLElement} */
function entryView(entry) {
  const isResolved = entry.length > ENTRY.target;
  return make(isResolved && recording.changed(entry[0], ENTRY.target) ? 'div.entry.changed' : 'div.entry',
    make('span.faint', `#${entry[0].split('.')[1]} ${entry[ENTRY.kind]} `), entry[ENTRY.symbol], ' ',
    !isResolved ? make('span.faint', 'still a symbol') :
      entry[ENTRY.object] ? valueView(entry[ENTRY.object]) : make('b', `→ ${entry[ENTRY.target]}`));
}

/** @param {Row} klass @param {Row[]} entries @returns {HTMLElement} */
function classView(klass, entries) {
  const mirror = recording.object(klass[CLASS.mirror]), loader = recording.object(klass[CLASS.loaderObject]);
  const pool = entries.filter(entry => entry[0].startsWith(`p${klass[0].slice(1)}.`));
  const resolved = pool.filter(entry => entry.length > ENTRY.target);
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
    make('p.faint', `Loader ${shortName(klass[CLASS.loader])}, with ${bytes(+klass[CLASS.bytes])} of classes `,
      loader && klass[CLASS.permanent] === '0' && objectLink(loader, '→ ')),
    mirror && mirror.length > OBJECT.fields &&
      [make('h4', 'Statics, which lie in the heap object ', objectLink(mirror)), fieldCells(mirror, Infinity)],
    fold('pool' + klass[0], `Run-time constant pool: ${resolved.length} of ${pool.length} symbols resolved`, false,
      () => pool.map(entryView)),
    !choices.toggled.has('pool' + klass[0]) && resolved.filter(entry => recording.changed(entry[0], ENTRY.target)).map(entryView));
}

/** @param {Row} areas */
function renderClasses(areas) {
  const classes = recording.all('c'), entries = recording.all('p');
  const unloaded = [...recording.tables.c.values()].filter(patch => patch.row.length === 1);
  fill('classes', make('h3', 'Method area ', make('small', `${bytes(+areas[AREAS.metaspace])} since start-up, outside the heap; ` +
    `${+areas[AREAS.classes] - classes.length} classes of the JDK are not shown`)),
  fold('classes', `Your classes: ${classes.length}`, classes.length <= MOST_CLASSES, () => classes.map(klass => classView(klass, entries))),
  unloaded.slice(-MOST_CLASSES).map(({replaced, moment}) =>
    replaced && make('p.class', `${replaced.row[CLASS.name]} was unloaded at `, stepLink(moment))));
}

/** @param {Row} areas */
function renderStrings(areas) {
  const strings = recording.all('o').filter(object => object[OBJECT.role] === 'interned');
  const counts = `${areas[AREAS.interned]} strings, of which your code has met ${strings.length}`;
  fill('strings', make('h3', 'Intern table ', make('small', counts)),
    strings.slice(-MOST_OBJECTS_PER_SPACE).map(string => {
      const [added] = recording.history(string[0], row => row[OBJECT.role]).slice(-1), cause = Math.max(0, added.moment - 1);
      return make('p', objectLink(string), make('small', added.replaced ? ' added by ' : ' first used by ',
        threadName(recording.moments[cause].thread), ' at ', stepLink(cause)));
    }));
}

/** @param {Row} areas */
function renderDirectMemory(areas) {
  const buffers = recording.all('o').filter(object => object[OBJECT.role] === 'direct');
  fill('direct', make('h3', 'Direct memory ', make('small', `${bytes(+areas[AREAS.direct])}, outside the heap`)),
    buffers.slice(-MOST_OBJECTS_PER_SPACE).map(buffer => {
      const values = new Map(fieldsOf(buffer).map(({name, value}) => [name, Number(value.slice(1))]));
      return make('p', objectLink(buffer), ` → a block of ${bytes(values.get('capacity') || 0)} at ` +
        `0x${(values.get('address') || 0).toString(16)}`);
    }));
}
