"""Narrow choices of forms. A method that keeps to one gives an optimisation many more chances to apply."""
from __future__ import annotations

from dataclasses import dataclass, field

from forms import forms


@dataclass(frozen=True)
class Theme:
    types: list[str] = field(default_factory=list)  # Of variables and assignments; by default, any.
    statements: list[str] = field(default_factory=list)  # Methods of Statements; by default, any.
    expressions: dict[str, list[str]] = field(default_factory=dict)  # These replace the usual forms.
    places: list[str] = field(default_factory=list)  # Where the heap is read and written. @ is the type.
    heap_share: float = 0  # How much likelier than usual it is that an operand is such a place.


INTEGERS = forms(
    (6,
     "$T + $literal ; $T - $literal ; $T + $small ; $T + $T ; $T - $T ; $T & $literal ; $boolean ? $T : $T"),
    (2, """$T * $literal ; $T * $T ; $T >> $shift ; $T >>> $shift ; $T << $shift ; $T | $literal
        $T ^ $literal ; $T / $divisor ; $T % $divisor ; Math.min($T, $T) ; Math.max($T, $T) ; Math.abs($T)
        -$T ; ~$T ; $T & $T ; $T ^ $T ; $T | $T ; $int ; $long ; $T >> $int ; (byte) $T ; (char) $T
        (short) $T ; $int & 0xffffffffL ; $T << 7 | $T >>> -7 ; $literal - $T"""))

WITHOUT_CALLS = {
    "int": INTEGERS, "long": INTEGERS,
    **{kind: ["$int", "$T + $T"] for kind in ("byte", "short", "char")},
    **{kind: forms((2, "$T + $T ; $T * $T ; $T - $T ; $T / $literal ; $boolean ? $T : $T"),
                   (1, "$int ; -$T ; Math.abs($T) ; Math.min($T, $T)")) for kind in ("float", "double")},
    "boolean": forms(
        (6, "$int $relation $int ; $int $relation $small"),
        (2, """$long $relation $long ; $T && $T ; $T || $T ; !$T ; $int - $int $relation 0 ; $cold
            ($int & $small) == 0 ; Integer.compareUnsigned($int, $int) $relation 0
            $int + Integer.MIN_VALUE $relation $int + Integer.MIN_VALUE""")),
    **{f"{kind}[]": ["$boolean ? $T : $T"] for kind in ("byte", "char", "int", "long", "double")},
}


def elementwise(kind: str) -> list[str]:
    """Forms that vector instructions can compute."""
    shared = (3, "$T + $T ; $T - $T ; $T * $T")
    if kind in ("float", "double"):
        return forms(shared, (1, """$T / $T ; -$T ; Math.abs($T) ; Math.sqrt($T) ; Math.fma($T, $T, $T) ; $int
            Math.min($T, $T) ; $T $relation $T ? $T : $T"""))
    return forms(shared, (1, """$T & $T ; $T | $T ; $T ^ $T ; $T << $shift ; $T >> $shift ; $T >>> $shift
        -$T ; Math.min($T, $T) ; Math.max($T, $T) ; Math.abs($T) ; $T $relation $T ? $T : $T ; $T & 255
        (byte) $T ; (char) $T ; $T << $int ; $byte ; $char ; $short ; $int
        Integer.rotateLeft((int) $T, $shift)"""))


def buffer_reads(counter: str) -> list[str]:
    """Reads by address that move with a loop's counter."""
    reads = ["get(@)", "getShort(@)", "getChar(2 * @ + 1)", "getInt(4 * @)", "getLong(8 * @ + 3)"]
    return [f"{kind}Buffer.{read}".replace("@", counter) for kind in ("heap", "direct") for read in reads]


ARRAY_LOOPS = ["loop"] * 4 + ["change"] * 6 + ["sweep", "observe", "branch", "leave", "attempt"]

# The library's code once it is inlined, and accesses that reach fields and elements by their addresses.
LIBRARY_INTS = forms((1, """ByteBuffer.wrap($byte[]).putInt(($int & 7) + 5 + $late, $T).getShort($int & 7)
    ByteBuffer.wrap($byte[]).order(ByteOrder.LITTLE_ENDIAN).putLong($int & 7, $long).get($index)
    ByteBuffer.wrap($byte[]).asIntBuffer().get($int & 3) ; (long) LONG_VIEW.get($byte[], $int & 7)
    (int) INTS.getAndAdd($int[], $index, $T) ; (int) INT_FIELD.getAndSet($Node, $T) ; $byte[][$index]
    UPDATER.addAndGet($Node, $T) ; $Node.intVolatile ; REFLECTED.getInt($Node) ; Array.getInt($int[], $index)
    new StringBuilder($String).append($char).insert(0, $char).reverse().charAt($int & 1)
    new String($char[], $int & 7, 8 + $late).hashCode() ; new String($char[]).toCharArray()[$index]
    new ArrayList<>(List.of($Integer, $Integer)).iterator().next() ; Objects.hash($Integer, $Long)
    new HashMap<>(Map.of($T & 3, $Node)).getOrDefault(1, $Node).intField
    new AtomicLong($T).incrementAndGet()
    Optional.ofNullable($Node).map(node -> node.next).orElse(nodeStatic).intField
    Arrays.stream($int[]).filter(value -> value > 0).sum() ; Arrays.asList($Node[]).indexOf($Node)
    Arrays.copyOfRange($Node[], $int & 3, 9, Object[].class).length ; new StringBuffer().append($T).length()
    Arrays.mismatch($int[], $int[]) ; Arrays.binarySearch($byte[], $byte)
    new WeakReference<>(ROW).get()[$int & 7] ; identityIsStable($Node) ? 1 : 0"""))

THEMES = [
    Theme(), Theme(), Theme(),
    # Ranges of values, and tests that imply others.
    Theme(["int", "int", "int", "long", "boolean"],
          ["branch"] * 4 + ["observe", "change", "define"] * 2
          + ["leave", "loop", "switch", "labelled", "rotate"],
          WITHOUT_CALLS, ["@Static"]),
    # Range checks, recurrences and aliasing.
    *(Theme([kind] * 3 + [f"{kind}[]"] * 2 + ["int"], ARRAY_LOOPS, WITHOUT_CALLS,
            ["$@[][$index]"] * 6 + ["$Node.@Field", "@Static"]) for kind in ("int", "int", "byte", "double")),
    *[Theme(["int", "int", "byte", "char", "Node", "byte[]", "int[]"], [*ARRAY_LOOPS, "simple", "simple"],
            {**WITHOUT_CALLS, "int": INTEGERS + LIBRARY_INTS * 2})] * 2,
    # Loops for vector instructions.
    *[Theme(["int", "long", "float", "double", "short"], ["elementwise"], WITHOUT_CALLS, ["@Static"])] * 3,
    # Objects that seldom escape.
    *[Theme(["Node", "Node", "Node", "int", "int", "long", "Integer", "int[]"],
            ["short_lived", "change", "change"] * 2
            + ["define", "branch", "loop", "lock", "attempt", "leave", "link", "link", "rotate"],
            {**WITHOUT_CALLS,
             "int": INTEGERS
             + forms((12, "$Node.intField ; $Node.fixed ; $Integer.intValue() ; $Node.bump($T)")),
             "boolean": WITHOUT_CALLS["boolean"] + ["$Node == $Node", "$Node instanceof Leaf"] * 2,
             "int[]": ["new int[LENGTH]", "$boolean ? $T : $T"],
             "Node": forms((2, "new Node($int) ; new Node($int, $long, $T) ; $T.next ; $boolean ? $T : $T"),
                           (1, "$cold ? $T : $T ; (Node) new Leaf($int)"))},
            ["$Node.@Field"] * 5 + ["$@[][$index]"])] * 2,
]
