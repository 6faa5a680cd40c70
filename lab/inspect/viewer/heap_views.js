/* lab/inspect/viewer/heap_views.js: the heap, its objects and the intern table. */

const MOST_OBJECTS_PER_SPACE = 24;
const MOST_MOVES = 20;
const MOST_TLABS = 8;
const MOST_LARGE = 3;
const LARGE_BYTES = 2 ** 16;

/** @type {Record<string, string[]>} How far an object has gone: for its card, and in full. */
const REACHES = {
  frame: ['never left its frame',
    'Not so far. Only the frame that made it, and its callees, have had it. A compiler may keep such an object off the heap.'],
  thread: ['never left its thread', 'It was returned or stored in another object, but has never left the thread that made it.'],
  unknown: ['', "It went where it is not followed, such as into the JDK's code."],
  shared: ['has escaped', 'Yes: a static field or another thread has had it.'],
};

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
  /** @type {Map<Method, Row>} */
  const running = new Map();
  for (const thread of recording.all('t')) {
    for (const frame of recording.frames(thread)) {
      const method = recording.methods.get(frame[FRAME.method]);
      if (!method) continue;
      running.set(method, thread);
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
  for (const [method, thread] of running) {
    const klass = recording.find('c' + method.source.slice(1));
    if (klass) reach(klass[CLASS.mirror], {text: `the frame of ${shortName(method.name)} in thread ${thread[THREAD.name]}, for its class`});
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
    object && object[OBJECT.reach] && [make('h4', 'Has it escaped?'), make('p.reach', REACHES[object[OBJECT.reach]][1])],
    accesses.length > 0 && [make('h4', 'Touched by'), ...accesses],
    make('h4', 'Where it has been'), moves.slice(-MOST_MOVES).map(move => make('p.move', stepLink(move.moment), ` ${place(move.row)}`)));
  view.id = 'selection';
  return view;
}

/** @param {Row[]} tlabs @returns {HTMLElement} The newest TLAB of each thread. */
function tlabsView(tlabs) {
  const newest = new Map(tlabs.slice().sort((a, b) => +a[0].slice(1) - +b[0].slice(1)).map(tlab => [tlab[TLAB.thread], tlab]));
  return make('div.tlabs',
    make('p.faint', 'Each thread allocates in a piece of Eden of its own, a TLAB, and takes another when that is full.'),
    make('div.gauges', [...newest].slice(0, MOST_TLABS).map(([id, tlab]) => {
      const count = tlabs.filter(other => other[TLAB.thread] === id).length;
      return gauge([count > 1 ? `TLAB ${count} of ` : 'TLAB of ', threadName(id)], +tlab[TLAB.used], +tlab[TLAB.size], threadColour(id));
    })));
}

/** @param {Row} areas @returns {Child[]} */
function spacesView(areas) {
  const [eden, survivor, old] = [0, 1, 2].map(pool => ({used: +areas[1 + 2 * pool], size: +areas[2 + 2 * pool]}));
  const tlabs = recording.all('b').filter(tlab => tlab[TLAB.collections] === areas[AREAS.collections]);
  const bars = [eden, survivor, {used: 0, size: survivor.size}, old].map(({used, size}, index) => {
    const bar = make('div', make('small', ['Eden', 'S', 'S', 'Old generation'][index]), make('div.bar', stretch(0, used, size),
      index === 0 && tlabs.map(tlab => stretch(+tlab[0].slice(1), +tlab[TLAB.size], size, threadColour(tlab[TLAB.thread])))));
    bar.style.flex = `${size} 0 0`;
    return bar;
  });
  const usage = (/** @type {Usage} */ space) => `${bytes(space.used)} of ${bytes(space.size)}`;
  return [make('div.spaces', bars),
    make('p.faint', `To scale, and shaded where in use: Eden ${usage(eden)}; two Survivors (S), one with ${usage(survivor)} ` +
      `and one empty; old generation ${usage(old)}.`), tlabs.length > 0 && tlabsView(tlabs)];
}

/** @returns {Child} */
function agesView() {
  const [, threshold, target, ...sizes] = recording.find('g') || [];
  let sum = 0;
  const rows = sizes.map((size, index) => +size > 0 && make('p', `Age ${index + 1}: ${bytes(+size)}, running sum ` +
    `${bytes(sum += +size)}${sum > +target ? ', over the line' : ''}`));
  return sum > 0 && fold('ages', `Age table: the next collection promotes from age ${threshold}`, false, () => [...rows,
    make('p.faint', `An object's age counts the collections that it has survived. If the running sum crosses the line at ` +
      `${bytes(+target)}, by default half a Survivor, that age and all older are promoted early.`)]);
}

/** @param {Row[]} objects @returns {Child} */
function largestView(objects) {
  const large = objects.filter(object => +object[OBJECT.size] >= LARGE_BYTES).sort((a, b) => +b[OBJECT.size] - +a[OBJECT.size]);
  return large.length > 0 && make('p.largest.faint', 'Largest: ',
    large.slice(0, MOST_LARGE).flatMap((object, index) => [index > 0 && ', ', objectLink(object), ` ${bytes(+object[OBJECT.size])}`]));
}

/** @param {Row} object @param {Map<string, Holder>} holders @returns {HTMLElement} */
function objectView(object, holders) {
  const holder = holders.get(object[0]), age = +object[OBJECT.age];
  const notes = [age > 0 && `age ${age}`, object[OBJECT.reach] && REACHES[object[OBJECT.reach]][0],
    !holder && 'nothing shown holds it', holder && holder.isWeak && 'not strongly held'];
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
  const loaders = new Set(recording.all('c').filter(hasJdkLoader).map(klass => 'o' + klass[CLASS.loaderObject].slice(1)));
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
    spacesView(areas), agesView(), largestView(objects), selectionView(holders), spaces);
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
