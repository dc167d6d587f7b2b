"""Pages, and gestures on them, for twintouch.js."""

# ruff: noqa: E501 (a case reads best on one line)

from touchscreen import CANCEL, drag, rest, slide, tap

BUTTON = '<button class="box" id="it">Press</button>'
PAD = '<div class="box" id="it" style="touch-action: none"></div>'
LIST = '<div class="box" id="it" style="overflow: auto; {}"><div id="in" style="height: 3000px; width: 3000px"></div></div>'
NESTED = """<div class="box" id="it" style="overflow: auto"><div id="inner" style="overflow: auto; height: 300px; {}">
    <div style="height: 900px"></div></div><div style="height: 900px"></div></div>
    <script>inner.scrollTop = 600</script>"""
SLIDER = '<input type="range" class="box" id="it" value="20" step="10" style="height: 40px; {}">'
FIELD = 'class="box" id="it" style="font: 40px sans-serif"'
PAGES = """<div class="box" id="it" style="display: flex; overflow: auto; scroll-snap-type: x mandatory">"""
PAGES += '<p style="flex: 0 0 500px; scroll-snap-align: start"></p>' * 4 + "</div>"
SHADOW = """<div class="box" id="host"></div><script>host.attachShadow({mode: "open"}).innerHTML =
    '<style>:active { color: red }</style><button id="it" style="width: 400px; height: 300px">'</script>"""
FRAME = """<iframe class="box" style="padding: 20px; {}" onload="listen(this.contentWindow)"
    srcdoc="<button id=it style='width: 400px; height: 900px'>"></iframe>"""
THUMB = """<style>#it {{ appearance: none; width: 400px; height: 64px; margin: 0; {} }}
    #it::-webkit-slider-thumb {{ appearance: none; width: 64px; height: 64px }}
    #it::-moz-range-thumb {{ width: 64px; height: 64px; border: 0 }}</style>
    <input type="range" class="box" id="it" value="0" step="2">"""
BEHIND = '<div id="it" style="height: 600px; overflow: auto"><div style="height: 3000px"></div>{}</div>'
STYLED = "<style>#it:active { color: red } @media screen { #it:hover { background: blue } }</style>" + BUTTON

MIDDLE, UP, RIGHT = (300, 300), ((300, 380), (300, 120)), ((200, 300), (500, 300))
SPREAD = ((310, 300), (190, 300)), ((390, 300), (510, 300))
SCROLLED = "[Math.round(it.scrollLeft / 50), Math.round(it.scrollTop / 50), only(/cancel|click|touch/)]"
TYPED = "window.typed ??= document.execCommand('insertText', false, '0') && it.value"
CARET = "[document.activeElement.id, it.selectionStart, it.selectionEnd]"


def on(type_, action, body=BUTTON):
    return f'{body}<script>it.addEventListener("{type_}", (event) => {{ {action} }})</script>'


def using(*paths):
    link, script = '<link rel="stylesheet" href="node_modules/{}">', '<script src="node_modules/{}"></script>'
    return "".join((link if path.endswith(".css") else script).format(path) for path in paths)


MAP = (
    using("leaflet/dist/leaflet.js", "leaflet/dist/leaflet.css")
    + """<div class="box" id="it"></div><script>
    const map = L.map("it", {crs: L.CRS.Simple, inertia: false, zoomAnimation: false}).setView([0, 0], 3)</script>"""
)
D3 = using("d3/dist/d3.min.js") + '<svg class="box" id="svg"><circle id="it" cx="100" cy="200" r="60"/></svg>'
REACT = (
    using("react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js")
    + """
    <div id="root"></div><script>
    function Volume() {
      const [value, set] = React.useState(0);
      const look = {className: "box", style: {height: 40}, title: value};
      return React.createElement("input", {id: "it", type: "range", step: 10, value, ...look, onChange: (e) => set(e.target.value)});
    }
    ReactDOM.flushSync(() => ReactDOM.createRoot(root).render(React.createElement(Volume)))</script>"""
)

# The page, the gesture, and what is compared.
CASES = {
    "tap": (BUTTON, tap(*MIDDLE), "seen"),
    "shaky tap": (BUTTON, drag((MIDDLE, (306, 304)), steps=3) + rest(0.05), "seen"),
    "three taps": (BUTTON, tap(*MIDDLE) * 3, "only(/click|mousedown/)"),
    "taps far apart": (BUTTON, tap(*MIDDLE) + tap(700, 40), "seen"),
    "tap beside a button": ('<div style="height: 600px">' + BUTTON, tap(95, 300), "only(/click|pointerdown/)"),
    "long press": (BUTTON, rest(1.2, MIDDLE) + rest(0.05), "seen"),
    "cancel": (BUTTON, [*rest(0.1, MIDDLE), CANCEL], "seen"),
    "two fingers": (PAD, rest(0.1, MIDDLE) + rest(0.1, MIDDLE, (400, 300)) + rest(0.1, MIDDLE) + rest(0.05), "seen"),
    "disabled": ('<button class="box" id="it" disabled>', tap(*MIDDLE), "only(/click|focus|mousedown|touch/)"),
    **{
        f"prevented {each}": (on(each, "event.preventDefault()"), tap(*MIDDLE), "seen")
        for each in ("pointerdown", "touchstart", "touchend", "mousedown")
    },
    "prevented touchmove": (on("touchmove", "event.preventDefault()", LIST.format("")), slide(UP), SCROLLED),
    "removed at its mousedown": (on("mousedown", "it.remove()"), tap(*MIDDLE), "only(/click|down|up/)"),
    "removed under a finger": (on("pointerdown", "it.remove()", PAD), tap(*MIDDLE), "only(/capture|pointerup/)"),
    "captured": (PAD, slide((MIDDLE, (700, 300))), "seen"),
    "released": (on("pointerdown", "it.releasePointerCapture(event.pointerId)", PAD), slide((MIDDLE, (700, 300))), "seen"),
    "captured by another": (
        on("pointerdown", "other.setPointerCapture(event.pointerId)", PAD + '<p id="other">'), slide(RIGHT), "seen",
    ),
    "coalesced": (on("pointermove", "window.some = event.getCoalescedEvents().length > 0", PAD), slide(RIGHT), "some"),
    "handler property": (BUTTON + "<script>it.ontouchend = () => (window.heard = true)</script>", tap(*MIDDLE), "heard"),
    "active": (on("click", "window.colour = getComputedStyle(it).color", STYLED), tap(*MIDDLE), "colour"),
    "hover": (STYLED, tap(*MIDDLE) + rest(0.3), "[getComputedStyle(it).color, getComputedStyle(it).backgroundColor]"),
    "scroll": (LIST.format(""), slide(UP), f"[seen, {SCROLLED}]"),
    "scroll keeps to its axis": (LIST.format(""), slide(((330, 380), (290, 120))), SCROLLED),
    "scroll askew": (LIST.format("scroll-behavior: smooth"), slide(((450, 380), (190, 120))), SCROLLED),
    "scroll turned": (LIST.format("transform: rotate(180deg)"), slide(UP[::-1]), SCROLLED),
    "scroll the page": ('<div style="height: 3000px">', slide(UP), "Math.round(scrollY / 50)"),
    "page that may not scroll": ('<body style="overflow: hidden"><div style="height: 3000px">', slide(UP), "[scrollY, seen]"),
    "pan-x upwards": (LIST.format("touch-action: pan-x"), slide(UP), SCROLLED),
    "pan-y upwards": (LIST.format("touch-action: pan-y"), slide(UP), SCROLLED),
    "scroller in a pad": ('<body style="touch-action: none">' + LIST.format(""), slide(UP), SCROLLED),
    "chained": (NESTED.format(""), slide(UP), SCROLLED),
    "contained": (NESTED.format("overscroll-behavior: contain"), slide(UP), SCROLLED),
    "snap": (PAGES, slide(((550, 300), (200, 300))) + rest(0.6), "it.scrollLeft"),
    "fling": (LIST.format(""), drag(UP) + rest(0.8), "Math.round(it.scrollTop / 250)"),
    "tap that stops a fling": (LIST.format(""), drag(UP) + rest(0.15) + tap(*MIDDLE), "only(/click/)"),
    "label": ('<label class="box"><input type="checkbox" id="it">Agree</label>', tap(400, 400), "[it.checked, only(/focus|change/)]"),
    "slider": (SLIDER.format(""), slide(((205, 120), (495, 120))), "[it.value, only(/input|change|cancel|focus/)]"),
    "slider tapped": (SLIDER.format(""), tap(450, 120), "[it.value, only(/input|change|click|focus/)]"),
    "slider turned": (SLIDER.format("transform: rotate(180deg)"), slide(((495, 120), (205, 120))), "it.value"),
    "large thumb": (THUMB.format(""), slide(((132, 132), (400, 132))), "[it.value, it.getAttribute('style')]"),
    "large thumb in a padded slider": (THUMB.format("padding: 0 40px; zoom: 1.2"), slide(((210, 160), (500, 160))), "it.value"),
    "swipe on a dialog": (BEHIND.format('<dialog id="d" style="width: 500px; height: 400px"></dialog><script>d.showModal()</script>'), slide(UP), "it.scrollTop"),
    "swipe on an overlay": (BEHIND.format('<div class="box" style="position: fixed"></div>'), slide(UP), "it.scrollTop"),
    "swipe on what is absolute": (BEHIND.format('<div class="box"></div>'), slide(UP), "it.scrollTop"),
    "zoomed list": ('<div id="it" style="zoom: 2; height: 300px; overflow: auto"><div style="height: 3000px">', slide(UP), "Math.round(it.scrollTop / 40)"),
    "no focus ring": (BUTTON, tap(*MIDDLE), "[document.activeElement.id, it.matches(':focus-visible')]"),
    "no focus ring by a label": ('<label class="box"><input type="checkbox" id="it">Agree</label>', tap(400, 400), "it.matches(':focus-visible')"),
    "a field's focus ring": (f"<input {FIELD}>", tap(*MIDDLE), "it.matches(':focus-visible')"),
    **{
        f"caret in {kind}": (f'<input type="{kind}" {FIELD} value="12345678">', tap(182, 300), TYPED)
        for kind in ("number", "email")
    },
    "list box": ('<select class="box" id="it" size="3"><option>a<option style="height: 300px">b', tap(*MIDDLE), "[it.value, only(/input|change/)]"),
    "caret": (f'<input {FIELD} value="Museum of tables">', tap(322, 300), CARET),
    "caret in lines": (f"<textarea {FIELD}>One\nMuseum of tables\nThree</textarea>", tap(322, 170), CARET),
    "word": (f'<input {FIELD} value="Museum of tables">', tap(170, 300) * 2, CARET),
    "editable": (f"<div {FIELD} contenteditable>Museum of tables</div>", tap(322, 120), "getSelection().anchorOffset"),
    "tap beside a dialog": ('<dialog id="it" closedby="any">Hello</dialog><script>it.showModal()</script>', tap(50, 50), "it.open"),
    "tap on a dialog": ('<dialog id="it" closedby="any" class="box" style="margin: 0"></dialog><script>it.showModal()</script>', tap(*MIDDLE), "it.open"),
    "popover": ('<p id="it" popover>Hello</p><script>it.showPopover()</script>', tap(50, 50), "it.offsetWidth"),
    "shadow root": (SHADOW, tap(*MIDDLE), "only(/down|click|touch|focus|over/)"),
    "frame": (FRAME.format(""), tap(*MIDDLE), "only(/down|click|touch|focus|capture/)"),
    "frame scrolled": (FRAME.format("transform: scale(0.9)"), slide(((300, 400), (300, 140))), "Math.round(frames[0].scrollY / 100)"),
    "Leaflet pan": (MAP, slide(((200, 300), (440, 300))), "Math.round(map.getCenter().lng / 10)"),
    "Leaflet pinch": (MAP, slide(*SPREAD), "map.getZoom()"),
    "Leaflet double tap": (MAP, tap(*MIDDLE) * 2, "map.getZoom()"),
    "d3-drag": (
        D3 + '<script>d3.select(it).call(d3.drag().on("drag", (event) => it.setAttribute("cx", event.x)))</script>',
        slide(RIGHT), 'Math.round(it.getAttribute("cx"))',
    ),
    "d3-zoom": (D3 + "<script>d3.select(svg).call(d3.zoom())</script>", slide(*SPREAD), "d3.zoomTransform(svg).k.toFixed(1)"),
    "Hammer": (
        using("hammerjs/hammer.min.js") + """<div class="box" id="it"></div><script>const heard = [];
        new Hammer(it).on("tap panend", (event) => heard.push([event.type, Math.round(event.deltaX)]))</script>""",
        tap(*MIDDLE) + slide(RIGHT), "heard",
    ),
    "interact.js": (
        using("interactjs/dist/interact.min.js") + PAD + """<script>let gone = 0;
        interact(it).draggable({onmove: (event) => (gone += event.dx)})</script>""",
        slide(RIGHT), "Math.round(gone)",
    ),
    "noUiSlider": (
        using("nouislider/dist/nouislider.min.js", "nouislider/dist/nouislider.min.css") + """<div class="box"><div id="it">
        </div></div><script>noUiSlider.create(it, {start: 20, step: 10, range: {min: 0, max: 100}})</script>""",
        slide(((200, 110), (450, 110))), "it.noUiSlider.get()",
    ),
    "OpenSeadragon": (
        using("openseadragon/build/openseadragon/openseadragon.min.js") + """<div class="box" id="it"></div><script>
        const viewer = OpenSeadragon({id: "it", showNavigationControl: false, animationTime: 0, maxZoomLevel: 9})</script>""",
        slide(*SPREAD), "viewer.viewport.getZoom().toFixed(0)",
    ),
    "Swiper": (
        using("swiper/swiper-bundle.min.js", "swiper/swiper-bundle.min.css") + """<div class="box"><div class="swiper"
        style="height: 100%"><div class="swiper-wrapper"><p class="swiper-slide"><p class="swiper-slide"></div></div></div>
        <script>const swiper = new Swiper(".swiper")</script>""",
        slide(((550, 300), (200, 300))), "swiper.activeIndex",
    ),
    "React": (REACT, slide(((108, 120), (495, 120))), "it.title"),
}  # fmt: skip
