/* lab/inspect/viewer/widgets.js: what the views share. The program's text only ever becomes text nodes. */

/** @typedef {Node | string | false | undefined} Child */

const SPACE_NAMES = ['Eden', 'Survivor', 'Old generation'];

/** @type {Record<string, string>} */
const TYPE_NAMES = {Z: 'boolean', B: 'byte', C: 'char', S: 'short', I: 'int', J: 'long', F: 'float', D: 'double', L: 'ref',
  R: 'return address'};

/** @type {Recording} */
let recording;

/** What the reader has chosen. `toggled` names the folds that are not as they began. */
const choices = {object: '', toggled: new Set(), wholeMethods: false, showsJdk: false, allObjects: false, allClasses: false,
  variable: ''};

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name A tag, then classes after dots. @param {(Child | Child[])[]} children @returns {HTMLElement} */
function make(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.className = classes.join(' ');
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {string} id @param {(Child | Child[])[]} children */
function fill(id, ...children) {
  byId(id).replaceChildren(...make('div', ...children).childNodes);
}

/** @param {string} text @param {() => void} action @returns {HTMLElement} */
function link(text, action) {
  const button = make('button.ref', text);
  button.onclick = action;
  return button;
}

/** @param {number} moment @returns {HTMLElement} */
function stepLink(moment) {
  return link(`step ${moment + 1}`, () => goTo(moment));
}

/** @param {string} id @param {string} title @param {boolean} startsOpen @param {() => Child[]} content @returns {HTMLElement} */
function fold(id, title, startsOpen, content) {
  const isOpen = startsOpen !== choices.toggled.has(id), summary = make('summary', title);
  const details = make('details', summary, isOpen && content());
  details.toggleAttribute('open', isOpen);
  summary.onclick = event => {
    event.preventDefault();
    if (!choices.toggled.delete(id)) choices.toggled.add(id);
    render();
  };
  return details;
}

/** @param {number} count @returns {string} */
function bytes(count) {
  if (count < 1024) return `${count} B`;
  if (count < 1000 * 1024) return `${Math.round(count / 1024)} KB`;
  return count < 2 ** 30 ? `${+(count / 2 ** 20).toFixed(1)} MB` : `${+(count / 2 ** 30).toFixed(1)} GB`;
}

/** @param {string} name @returns {string} Without its package. */
function shortName(name) {
  return name.replace(/^([a-z_][\w$]*\.)+(?=.)/, '').replace(/\/0x[0-9a-f]+$/, '');
}

/** @param {string} id @param {string} tone @returns {string} */
function threadColour(id, tone = 'var(--tone)') {
  return `hsl(${(212 + 137 * [...recording.threadNames.keys()].indexOf(id)) % 360} 70% ${tone})`;
}

/** @param {string} id @returns {HTMLElement} */
function threadName(id) {
  const name = make('span.name', recording.threadNames.get(id) || 'a thread of the JDK');
  name.style.setProperty('--thread', threadColour(id));
  return name;
}

/** @param {number} start @param {number} size @param {number} whole @param {string} colour @returns {HTMLElement} */
function stretch(start, size, whole, colour = '') {
  const part = make('i');
  Object.assign(part.style, {left: `${100 * start / whole}%`, width: `${100 * size / whole}%`, background: colour});
  part.hidden = size === 0;
  return part;
}

/** @param {Child | Child[]} title @param {number} used @param {number} size @param {string} colour @returns {HTMLElement} */
function gauge(title, used, size, colour = '') {
  return make('div.gauge', make('h4', title, `: ${bytes(used)} of ${bytes(size)}`), make('div.bar.thin', stretch(0, used, size, colour)));
}

/** @param {string} colour @param {Child} text @returns {HTMLElement} One entry of a legend. */
function swatch(colour, text) {
  const sample = make('i');
  sample.style.background = colour;
  return make('span', sample, text);
}

/** @param {Row} object @returns {string} */
function objectName(object) {
  const type = shortName(object[OBJECT.type]), caption = object[OBJECT.caption], number = '#' + object[0].slice(1);
  if (type.endsWith(']')) return `${number} ${type.replace('[]', `[${caption.split(' ')[1]}]`)}`;
  if (object[OBJECT.role] === 'class') return `${number} ${shortName(caption)}.class`;
  return caption === '' && type !== 'String' ? `${number} ${type}` : `${number} ${type} "${caption}"`;
}

/** @param {Row} object @param {string} arrow @returns {HTMLElement} */
function objectLink(object, arrow = '') {
  return link(arrow + objectName(object), () => {
    choices.object = object[0];
    render();
    byId('selection').scrollIntoView({block: 'nearest'});
  });
}

/** @param {string} value @returns {HTMLElement} */
function valueView(value) {
  const object = recording.object(value), digits = value.slice(1);
  if (object) return objectLink(object, '→ ');
  if (value[0] === 'L') return make('span.value', value === 'L0' ? 'null' : '→ not followed');
  if (value[0] === 'R') return make('span.value', `pc ${digits}`);
  if (value[0] === 'Z') return make('span.value', String(digits !== '0'));
  if (value[0] === 'C') return make('span.value', JSON.stringify(String.fromCharCode(+digits)));
  if (value === '-' || value === '^') return make('span.faint', value === '-' ? 'unset' : "now the callee's local");
  return make('span.value', digits);
}

/** @param {Row} object @returns {{name: string, value: string, cell: number}[]} */
function fieldsOf(object) {
  const fields = [];
  for (let cell = OBJECT.fields + 1; cell < object.length; cell += 2) {
    fields.push({name: object[cell - 1], value: object[cell], cell});
  }
  return fields;
}

/** @param {Row} object @param {number} most @returns {HTMLElement} */
function fieldCells(object, most) {
  const fields = fieldsOf(object);
  const cells = fields.slice(0, most).map(({name, value, cell}) =>
    make(recording.changed(object[0], cell) ? 'div.cell.changed' : 'div.cell', make('small', name), valueView(value)));
  return make('div.cells', cells, fields.length > most && make('span.faint', '…'));
}
