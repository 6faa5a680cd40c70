"""Asserts what the pages of the course show. It runs in the folder that holds them, and prints TAP lines."""

from pathlib import Path

from browser import END, HOME, LEFT, RIGHT, Browser, chromium

# Presses a key until the recording ends, and returns all that the page showed at each step.
WALK = """const seen = [], count = document.getElementById('count');
          for (let before; before !== count.textContent;) {
              before = count.textContent;
              seen.push([...document.querySelectorAll('main, #story, #notices')]
                  .map(view => view.innerHTML).join());
              document.dispatchEvent(new KeyboardEvent('keydown', {key: arguments[0]}));
          }
          return seen;"""


def shows(page: Browser, name: str, selector: str, *parts: str) -> None:
    text = page.text(selector)
    missing = [part for part in parts if part not in text]
    print(f"not ok {name}: {missing} is not in {text[:2000]!r}" if missing else f"ok {name}")


def holds(name: str, condition: bool) -> None:
    print("ok" if condition else "not ok", name)


def advance(page: Browser, selector: str, part: str) -> None:
    """Steps forward until the part shows, or the recording ends."""
    page.run("""const [selector, part] = arguments, read = where =>
                    [...document.querySelectorAll(where)].map(element => element.textContent).join();
                for (let before; !read(selector).includes(part) && before !== read('#count');) {
                    before = read('#count');
                    document.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
                }""", selector, part)


def gauge(page: Browser, view: str, number: int = 0) -> float:
    """How full a gauge of the view is drawn."""
    script = "return parseFloat(document.querySelectorAll(arguments[0])[arguments[1]].style.width) / 100"
    return float(page.run(script, f"{view} .gauge i", number))


def frames(page: Browser) -> None:
    page.open(Path("frames.html"))
    shows(page, "locals start unset", ".locals", "1 a unset")
    page.press("ccc")
    shows(page, "the second call has its arguments", ".locals", "0 x · int 3 1 y · int 5")
    holds("7 waits on main's operand stack", page.texts(".operands")[1].startswith("operands int 7 "))
    shows(page, "the PC is beside source and bytecode", ".now", "return x + y;", "0 iload_0")
    page.press(LEFT)
    shows(page, "one step back is the call", "#story", "invokestatic")
    page.press(RIGHT + "cll")
    shows(page, "a long spans two slots", ".locals .wide", "5–6 wide · long 15000000000")
    holds("the page loads nothing", page.run("return performance.getEntriesByType('resource').length") == 0)


def going_back(page: Browser) -> None:
    for name in "frames", "reachable", "release", "interning", "counter", "classfiles":
        page.open(Path(f"{name}.html"), "#1")
        forward, backward = page.run(WALK, "ArrowRight"), page.run(WALK, "ArrowLeft")
        holds(f"stepping back restores every view of {name}.html",
              backward[::-1] == forward and len(set(forward)) > 20)


def heap(page: Browser) -> None:
    page.open(Path("reachable.html"))
    page.press("g")
    page.click("#heap .ref", "byte[")
    shows(page, "a stale slot is a root", ".path", "Kept by slot 2 (formerly bytes) of Reachable.main")
    page.click("#heap .cell .ref", "Node")
    shows(page, "a path from a root", ".path", "slot 1 (list)", "whose field next")
    page.press("g")
    shows(page, "garbage is freed", "#selection", "freed by a collection")

    page.open(Path("promotion.html"))
    page.press("gg")
    page.click("#heap .ref", "Keeper")
    page.press("gggg")
    shows(page, "an object ages and is promoted", ".move", "Eden", "Survivor at", "age 3",
          "reached the threshold")
    shows(page, "the largest objects", ".largest", "byte[2097152] 2 MB")
    page.click("#heap .ref", "byte[2097152]")
    shows(page, "or overflows the Survivor", ".move", "promoted: Survivor full")

    page.open(Path("release.html"))
    advance(page, "#heap", "WeakReference")
    shows(page, "direct memory", "#direct", "a block of 1 MB")
    page.press(END)
    shows(page, "unloading", "#classes", "Release$Plugin was unloaded")


def method_area(page: Browser) -> None:
    page.open(Path("linking.html"))
    page.click("summary", "constant pool")
    shows(page, "an entry starts as a symbol", ".entry", "Linking$Config.size still a symbol")
    holds("a class is loaded on demand", "Linking$Config" not in page.texts(".class > p > b"))
    page.press(END)
    shows(page, "and ends as a target", ".entry", "Linking$Config.size → offset")
    shows(page, "stages and statics", "#classes", "initializing by step", "size 42")

    page.open(Path("interning.html"))
    advance(page, "#strings", "warp")
    shows(page, "the intern table", "#strings", '"loom" first used by main', '"warp" added by main')

    page.open(Path("unwinding.html"))
    advance(page, "#story", "seeks a handler in Unwinding.main")
    shows(page, "the search for a handler", "#story, .now", "/ by zero", "ArithmeticException →")
    page.open(Path("unwinding.html"), "#3000")
    shows(page, "recursion is folded", ".frame", "more frames of Unwinding.descend", "Unwinding.main")


def threads(page: Browser) -> None:
    page.open(Path("counter.html"))
    shows(page, "the page opens at the race", "#notices", "SharedCounter.count",
          f"Found at step {page.text('#count').split()[1]}.")
    shows(page, "at the racing access", "#story", "putfield")
    page.click("#heap .ref", "SharedCounter")
    shows(page, "who touched a field", "#selection", "read by main", "read by other")

    page.press(END)
    shows(page, "each thread's TLAB", ".tlabs", "TLAB", "of main", "of other")

    page.open(Path("mailbox.html"))
    advance(page, "#monitors", "ownermain entry queuenonewait setreader")
    shows(page, "a wait set", ".monitor", "owner main entry queue none wait set reader")
    shows(page, "a native method has no PC", ".pc", "undefined")
    advance(page, "#monitors", "entry queuereader")
    shows(page, "an entry queue", ".monitor", "owner main entry queue reader wait set none")

    for name in "explored", "replayed", "deadlock":
        page.open(Path(f"{name}.html"))
        shows(page, f"{name}.html opens at the deadlock", "#notices",
              "main waits for a lock that guest holds")
    page.press(HOME)
    holds("which is not there at the start", "Deadlock." not in page.text("#notices"))


def variables(page: Browser) -> None:
    page.open(Path("source.html"))
    shows(page, "a source file's locals have names", ".locals", "1 a unset")

    page.open(Path("reachable.html"))
    page.press("g")
    for name, home in ("list", "In slot 1 of a frame of Reachable.main"), ("value", "in the heap, inside #"):
        page.run("const box = document.getElementById('variable'); box.focus(); box.select()")
        page.press(name)
        shows(page, f"where {name} lives", "#homes", home)

    page.open(Path("linking.html"))
    advance(page, ".frame", "Square.name")
    shows(page, "resolved beside selected", ".frame.java", "Linking$Square.name",
          "resolved to Linking$Shape.name")

    page.open(Path("escapes.html"))
    page.press(END)
    reaches = {text.split()[1].removeprefix("Escapes$"): text for text in page.texts(".object")}
    for kind, reach in ({"Local": "its frame", "Lent": "its frame", "Returned": "its thread",
                         "Member": "its thread", "Published": "has escaped", "Inside": "has escaped",
                         "Handed": "has escaped"}).items():
        holds(f"the reach of {kind} is: {reach}", reach in reaches[kind])
    for kind in "Listed", "Supplied", "FarElement":
        holds(f"nothing is claimed of {kind}", "never left" not in reaches[kind])
    page.open(Path("escapes.html"))
    advance(page, "#story", "invokevirtual")
    page.click("#heap .ref", "Published")
    shows(page, "a running class keeps its statics", ".path", "for its class", "static field published")


def class_files(page: Browser) -> None:
    page.open(Path("classfiles.html"))
    holds("nothing is refused at first", page.run("return document.getElementById('refusals').hidden"))
    page.click("summary", "Class file")
    shows(page, "a class file's fields", "#classes .parts", "0 ca fe ba be magic", "code_length",
          "method main")
    page.click(".mishaps .ref")
    shows(page, "the bad offset is marked", ".parts .fault", "15 63 constant #2")
    page.click(".mishaps span:nth-child(2) .ref")
    shows(page, "the instruction that fails to verify", ".listing .fault", "4 aload_1")
    shows(page, "with both types", ".clash", "expected reference type found integer")
    advance(page, "#story", "run ret,")
    shows(page, "a return address", ".locals", "1 · return address pc 3")

    page.open(Path("truncated.html"))
    shows(page, "a main class that is refused", "#refusals", "Truncated class file")
    shows(page, "is marked where it ends", ".parts .fault", "the file ends here")


def limits(page: Browser) -> None:
    page.open(Path("limits.html"))
    advance(page, "#story", "seeks a handler")
    shows(page, "direct memory is at its limit", "#direct", "Blocks: 4 MB of 4 MB")
    shows(page, "the areas beside the process", "#process", "direct memory 4 MB", "The areas sum to",
          "the rest")
    page.run("goTo(recording.moments.findIndex((at, index) => at.kind === 'throw' && index > recording.now))")
    shows(page, "loaders fill the method area", "#classes", "MB of 40 MB", "loaders of type Limits$Loader")
    holds("to its limit", gauge(page, "#classes") > 0.95)
    page.click(".mishaps .ref")
    shows(page, "which stack ran out", ".overflow", "The native stack ran out")
    holds("as its gauge shows", gauge(page, ".thread", 1) > 0.9 > gauge(page, ".thread", 0))
    page.open(Path("unwinding.html"))
    page.click(".mishaps .ref")
    shows(page, "or the other", ".overflow", "The Java stack ran out")
    holds("as its own gauge shows", gauge(page, ".thread", 0) > 0.9 > gauge(page, ".thread", 1))


def compiled_code(page: Browser) -> None:
    page.open(Path("frames.html"))
    shows(page, "a stepped run says that it compiles nothing", "#compiled", "Nothing is compiled while steps")
    if not Path("compiled.html").exists():
        return
    page.open(Path("compiled.html"))
    advance(page, "#story", "turned Compiled.distance")
    shows(page, "calls are inlined", ".inlined", "Compiled$Point.length Compiled.distance, line 35")
    shows(page, "an object is not allocated", ".removed", "new Compiled$Point Compiled.distance, line 35")
    shows(page, "its lock is elided", ".elided", "synchronized Compiled$Point.length")
    holds("and nothing is left of either", page.texts(".allocated, .locked") == [])
    holds("the code takes room in the cache", gauge(page, "#compiled") > 0)
    page.open(Path("compiled.html"))
    advance(page, "#story", "turned Compiled.remember")
    shows(page, "one that escapes is allocated", ".allocated",
          "new Compiled$Point Compiled.remember, line 39")
    holds("and not removed", page.texts(".removed") == [])
    advance(page, "#story", "for Compiled.distance")
    shows(page, "a failed guess brings the object back", "#story",
          "A guess fails in Compiled$Point.length, line 15", "2 frames", "allocates 1 removed object")
    shows(page, "in interpreted frames", ".unstepped", "Compiled$Point.length interpreted")
    advance(page, "#story", "for Compiled.total")
    shows(page, "a new class invalidates code", ".compilation", "Compiled.total compiled at", "thrown away")
    page.open(Path("compiled.html"), "#1")
    forward, backward = page.run(WALK, "ArrowRight"), page.run(WALK, "ArrowLeft")
    holds("stepping back restores the compiled code", backward[::-1] == forward and len(set(forward)) > 5)


def awkward_runs(page: Browser) -> None:
    page.open(Path("awkward.html"))
    page.press(END)
    shows(page, "the program's text stays text", "#strings", "</script><!--<b>é😀")
    shows(page, "the page says what was left out", "#notices", "Steps after the first 50 were left out")


with chromium() as browser:
    for check in (frames, going_back, heap, method_area, threads, variables, class_files, limits,
                  compiled_code, awkward_runs):
        check(browser)
