"""The forms of expressions and simple statements, by type.

In a form, $int, $Node, $int[] and so on stand for an expression of that type, and $T for one of the form's
own type. $name stands for the method `name` of the generator: $index is nearly always in range, $late is 0
until the second half of the run and then sometimes 1, and $cold is the same as a condition. No form shows the
sign or payload of a NaN, an identity hash, or a function of Math whose last bit is free.
"""
from __future__ import annotations

INTEGRAL = ["byte", "short", "char", "int", "long"]
NUMERIC = [*INTEGRAL, "float", "double"]
PRIMITIVE = ["boolean", *NUMERIC]
ARRAYS = [f"{element}[]" for element in [*PRIMITIVE, "Node"]]

INTS = [0, 1, -1, 2, -2, 3, 4, 5, 7, -7, 8, 9, 10, 15, 16, 24, 31, 32, 33, 63, 64, 100, 127, 128, -128, 255,
        256, 641, 1000, 32767, -32768, 65535, 65536, 2**30, 2**31 - 1, 2**31 - 2, -2**31, 1 - 2**31]
LONGS = [*INTS, 2**31, 2**32 - 1, 2**32, -2**32, 10**9 + 7, 10**12, 2**62, 2**63 - 1, -2**63, 1 - 2**63]
REALS = ["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "0.1", "-2.5", "3.0", "1e10", "0x1p31", "-0x1p63",
         "1e-40"]
SPECIAL_REALS = ["NaN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "MAX_VALUE", "MIN_VALUE"]


def forms(*weighted: tuple[int, str]) -> list[str]:
    """Repeat each form of a text as often as its weight says. " ; " or a new line separates forms."""
    return [form.strip() for weight, text in weighted
            for form in text.replace("\n", " ; ").split(" ; ") if form.strip() for _ in range(weight)]


ARITHMETIC = (8, "$T + $T ; $T - $T ; $T * $T ; $T + $literal ; $T * $literal")
CHOICE = (4, "$boolean ? $T : $T ; $cold ? $T : $T ; $call")
ORDER = (2, "-$T ; Math.min($T, $T) ; Math.max($T, $T) ; Math.abs($T)")
BITWISE = (4, """$T & $T ; $T | $T ; $T ^ $T ; ~$T ; $T & $literal ; $T << $int ; $T >> $int ; $T >>> $int
    $T << $shift ; $T >> $shift ; $T >>> $shift ; $T << $shift >> $shift ; $T / $divisor ; $T % $divisor""")
EXACT = (1, """Math.floorMod($T, $divisor) ; Math.floorDiv($T, $divisor)
    Math.addExact($T >> $tame, $T >> $tame) ; Math.subtractExact($T >> $tame, $T >> $tame)
    Math.multiplyExact($T >> $tame, 2 + $late) ; Math.negateExact($T | 1 - $late) ; $switch_expression""")
REAL = (2, "$T / $T ; $T / $literal ; $T % $literal ; Math.signum($T) ; Math.copySign($T, $int)")


def bits_of(box: str) -> tuple[int, str]:
    return 1, f"""{box}.rotateLeft($T, $int) ; {box}.rotateRight($T, $shift) ; {box}.reverseBytes($T)
        {box}.reverse($T) ; {box}.highestOneBit($T) ; {box}.lowestOneBit($T)
        {box}.divideUnsigned($T, $divisor) ; {box}.remainderUnsigned($T, $divisor)
        {box}.valueOf($T).hashCode() ; ${box}.intValue()"""


def queries_of(box: str, kind: str) -> tuple[int, str]:
    return 1, f"""{box}.bitCount(${kind}) ; {box}.numberOfLeadingZeros(${kind}) ; {box}.signum(${kind})
        {box}.numberOfTrailingZeros(${kind}) ; {box}.compare(${kind}, ${kind})
        {box}.compareUnsigned(${kind}, ${kind})"""


NARROW = forms((3, "$int ; $long ; $T + $T"), (1, "$float ; $double ; $call ; $boolean ? $T : $T"))

# A primitive form's value is cast to its type.
EXPRESSIONS = {
    "boolean": forms(
        (10, "$int $relation $int ; $int $relation $small"),
        (4, """$long $relation $long ; $float $relation $float ; $double $relation $double
            ($int & $small) == 0 ; $T && $T ; $T || $T ; !$T ; $cold"""),
        (1, """$T ^ $T ; $T & $T ; $T == $T ; $T ? $T : $T ; $call ; $Node == $Node ; $Node != null
            $Object == null ; $Object == $Object ; $Object instanceof Node ; $Node instanceof Leaf
            $Object instanceof Comparable ; $Object instanceof Object[] ; $Object instanceof int[]
            $Base instanceof Sub1 ; $Integer == $Integer ; $Node.getClass() == Node.class
            Node.class.isInstance($Object) ; $String.equals($String) ; $String.startsWith($String)
            Double.isNaN($double) ; Float.isInfinite($float) ; Thread.holdsLock($Node)
            Integer.compareUnsigned($int, $int) $relation 0 ; Long.compare($long, $long) $relation 0
            $char $relation $byte ; INT_FIELD.compareAndSet($Node, $int & 1, $int)
            NEXT.compareAndSet($Node, $Node, $Node) ; Arrays.equals($int[], $int[])
            Character.isDigit($char)""")),
    "byte": NARROW,
    "short": NARROW + ["Short.reverseBytes($T)"],
    "char": NARROW + ["Character.reverseBytes($T)", "$String.charAt($int & 1 + 6 * $late)"],
    "int": forms(
        ARITHMETIC, CHOICE, ORDER, BITWISE, EXACT, bits_of("Integer"), queries_of("Integer", "int"),
        queries_of("Long", "long"),
        (4, "$byte ; $short ; $char ; $long ; $float ; $double ; $boolean ? 1 : 0 ; $Node.value() ; $call"),
        (1, """$byte & 255 ; $long >>> 32 ; $array.length ; $Node.fixed ; $Node.bump($T) ; $String.length()
            $String.hashCode() ; $String.indexOf($char & 127) ; $String.compareTo($String)
            Math.round($float) ; Float.floatToIntBits($float) ; Float.floatToRawIntBits($int)
            Float.compare($float, $float) ; Double.compare($double, $double)
            Objects.checkIndex($index, LENGTH) ; Arrays.hashCode($byte[])
            (int) INT_FIELD.getAndAdd($Node, $T) ; (int) INT_FIELD.getAcquire($Node)
            new Pair($T, $long).first() ; (int) INTS.getAndSet($int[], $index, $T)
            new int[] {$T, $T, $T}[$T & 1 + 2 * $late] ; new byte[($T & 7) - $late].length
            Math.toIntExact($long >> 32 - $late) ; $lazy""")),
    "long": forms(
        ARITHMETIC, CHOICE, ORDER, BITWISE, EXACT, bits_of("Long"), (8, "$int"),
        (2, "$int & 0xffffffffL ; $float ; $double ; $char ; $byte ; $call ; $lambda_call"),
        (1, """Math.multiplyHigh($T, $T) ; Math.round($double) ; Double.doubleToLongBits($double) ; anyLong()
            Double.doubleToRawLongBits($T) ; ATOMIC.addAndGet($T) ; new Pair($int, $T).second()
            (long) LONG_VIEW.get($byte[], ($int & 7) + 1 + $late)
            OPERATORS[$member].apply($int, $double, $T)""")),
    "float": forms(ARITHMETIC, CHOICE, ORDER, REAL, (4, "$int ; $long ; $double ; $short"),
                   (1, "Math.sqrt($T) ; Math.fma($T, $T, $T) ; Float.intBitsToFloat($int & 0xff7fffff)")),
    "double": forms(ARITHMETIC, CHOICE, ORDER, REAL, (4, "$int ; $long ; $float ; $char"),
                    (1, """Math.sqrt($T) ; Math.floor($T) ; Math.ceil($T) ; Math.rint($T)
                        Math.fma($T, $T, $T) ; Double.longBitsToDouble($long & ~(1L << 52)) ; anyDouble()
                        StrictMath.cbrt($T) ; Double.valueOf($T).doubleValue() ; $T % $T""")),
    "Node": forms((6, "new Node($int) ; new Node($int, $long, $T) ; $T.next"), CHOICE,
                  (2, "(Node) objects[$member] ; $Node[][$index]"),
                  (1, """(Node) new Leaf($int) ; (Node) new Leaf($int).copy() ; Objects.requireNonNull($T)
                      Node.class.cast(objects[$member]) ; $cold ? null : $T
                      (Node) NEXT.getAndSet($T, $T)""")),
    "Object": forms((3, "(Object) $Node"), (1, """(Object) $String ; (Object) $Integer ; (Object) $Long
        $Node.any ; (Object) $array ; new Object() ; $boolean ? $T : $T ; $call""")),
    "String": forms((1, """clip($T + $int) ; clip($T.concat($T)) ; String.valueOf($long) ; $boolean ? $T : $T
        $call ; $T.concat("..").substring(1 + 4 * $late)
        clip(new StringBuilder($T).append($char).append($int).toString())""")),
    "Integer": forms((3, "Integer.valueOf($int)"), (1, "Integer.valueOf($byte) ; $cold ? null : $T ; $call")),
    "Long": forms((3, "Long.valueOf($long)"), (1, "$boolean ? $T : $T ; $call")),
    "Base": forms((1, """(Base) new Sub0() ; (Base) new Sub1() ; $boolean ? $T : $T
        $cold ? (Base) Sub3.make() : $T""")),
    **{array: forms((2, "$boolean ? $T : $T"), (1, "$T.clone() ; Arrays.copyOf($T, LENGTH - $late) ; $call"))
       + ([] if array == "Node[]"
          else [f"new {array[:-2]}[LENGTH]", f"(new {array[:-2]}[2][LENGTH - $late])[1]"])
       for array in ARRAYS},
}

# What is read from the state, beyond variables and fields.
SOURCES = {
    "Node": ["nodes[$member]", "nodeStatic"],
    "Object": ["objects[$member]", "objectStatic"],
    "String": ["strings[$member]"],
    "Base": ["receivers[$member]"],
    **{array: [f"{array[:-2]}Arrays[$member]"] for array in ARRAYS},
}

# The simplest expression of each type.
SIMPLEST = {
    "boolean": "true", "byte": "((byte) 1)", "short": "((short) 1)", "char": "'a'", "int": "1", "long": "1L",
    "float": "1f", "double": "1d", "Node": "nodeStatic", "Object": "objectStatic", "String": '"warp"',
    "Integer": "Integer.valueOf(1)", "Long": "Long.valueOf(1)", "Base": "receivers[0]",
    **{array: f"{array[:-2]}Arrays[0]" for array in ARRAYS},
}

STATEMENTS = forms(
    (4, "$Node.next = $Node ; $Node.any = $Object ; $Node[][$index] = $Node ; if ($cold) escape($Object)"),
    (2, """nodeStatic = $Node ; objectStatic = $Object ; if ($boolean) escape($Node)
        if ($cold) nodeStatic = $Node ; if ($cold) throw new Failure($int)
        if ($Object instanceof Node node$fresh) sum += node$same.intField++"""),
    (1, """System.arraycopy($int[], $int & 7, $int[], $int & 7, 9 + $late) ; Arrays.fill($char[], $char)
        System.arraycopy($Node[], $int & 3, $Node[], $int & 3, $int & 7)
        Arrays.fill($long[], 3, $index | 3, $long) ; System.arraycopy($byte[], 0, $byte[], 1, $index)
        ((Object[]) $Node[])[$index] = objects[$member] ; if (($int & 63) == 5) throw new Failure($int)
        if ($cold) receivers[$int & 3] = (Base) Sub3.make() ; if ($cold && age % 64 == 7) System.gc()
        if ($cold && age % 256 == 9 && !overflow()) sum++ ; INTS.setRelease($int[], $index, $int)
        VarHandle.fullFence() ; escape($array)"""))
