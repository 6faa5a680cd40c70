/* lab/inspect/viewer/memory_views.js: direct memory, all the areas beside their process, and where a variable lives. */

const MOST_HOMES = 8;

/** @param {string} name @returns {Child[][]} The slots and fields of that name. */
function homesOf(name) {
  const homes = [];
  for (const thread of recording.all('t')) {
    for (const frame of recording.frames(thread)) {
      const method = recording.methods.get(frame[FRAME.method]);
      for (let slot = 0; method && slot < method.locals && FRAME.values + slot < frame.length; slot++) {
        if (localName(method, frame, slot) !== name) continue;
        homes.push([`In slot ${slot} of a frame of ${shortName(method.name)}, private to `, threadName(thread[0].slice(1)),
          ...contentsOf(frame[FRAME.values + slot])]);
      }
    }
  }
  for (const object of recording.all('o')) {
    for (const {value} of fieldsOf(object).filter(field => field.name === name)) {
      homes.push([object[OBJECT.role] === 'class' ? 'A static: once for its class, in the heap object ' : 'A field: in the heap, inside ',
        objectLink(object), ...contentsOf(value)]);
    }
  }
  return homes;
}

/** @param {string} value @returns {Child[]} */
function contentsOf(value) {
  const object = recording.object(value);
  return object ? ['. It holds only a reference, to ', objectLink(object), ` in ${SPACE_NAMES[+object[OBJECT.pool]]}.`] :
    ['. Its value is ', valueView(value), '.'];
}

function renderHomes() {
  const homes = choices.variable === '' ? [] : homesOf(choices.variable);
  fill('homes', homes.slice(0, MOST_HOMES).map(home => make('p', home)),
    homes.length > MOST_HOMES && make('p.faint', `… and ${homes.length - MOST_HOMES} more`),
    choices.variable !== '' && homes.length === 0 && make('p.faint', 'No slot or field has that name at this step.'));
}

/** @param {Row} areas */
function renderDirectMemory(areas) {
  const buffers = recording.all('o').filter(object => object[OBJECT.role] === 'direct');
  fill('direct', make('h3', 'Direct memory ', make('small', 'outside the heap, with a limit of its own')),
    gauge('Blocks', +areas[AREAS.direct], +areas[AREAS.directLimit]),
    buffers.slice(-MOST_OBJECTS_PER_SPACE).map(buffer => {
      const values = new Map(fieldsOf(buffer).map(({name, value}) => [name, Number(value.slice(1))]));
      return make('p', objectLink(buffer), ` → a block of ${bytes(values.get('capacity') || 0)} at ` +
        `0x${(values.get('address') || 0).toString(16)}`);
    }));
}

/** @param {Row} areas */
function renderProcess(areas) {
  const [, resident, machine] = (recording.find('r') || []).map(Number);
  const stacks = recording.all('t').map(stacksOf).reduce((sum, {java, native}) => sum + java.used + (native ? native.used : 0), 0);
  const parts = Object.entries({heap: +areas[1] + +areas[3] + +areas[5], 'method area': +areas[AREAS.metaspace], stacks,
    'direct memory': +areas[AREAS.direct], ...+areas[AREAS.code] > 0 && {'compiled code': +areas[AREAS.code]}});
  const total = parts.reduce((sum, [, size]) => sum + size, 0), whole = Math.max(total, resident);
  const colour = (/** @type {number} */ index) => `var(--area${index})`;
  let start = 0;
  fill('process', make('h3', 'The whole process ', resident > 0 && make('small', `${bytes(resident)} of the machine's ${bytes(machine)}`)),
    make('div.bar', parts.map(([, size], index) => stretch((start += size) - size, size, whole, colour(index)))),
    make('p.legend', parts.map(([name, size], index) => swatch(colour(index), `${name} ${bytes(size)}`)),
      resident > total && swatch('var(--well)', `the rest ${bytes(resident - total)}`)),
    make('p.faint', `The areas sum to ${bytes(total)}. `, resident > 0 && (resident > total ?
      "The rest is the VM itself, the JDK's classes from start-up, and memory that was used earlier." :
      'That is more than the process has, as the OS gives memory only when it is first written.')));
}
