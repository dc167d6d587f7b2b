"""For Debian's Python: a Qt window that takes TUIO on a port, and prints what its widgets do.

From the left: a button, a slider and a list that scrolls by touch. Each is as high as the window.
"""

import sys

from PySide2 import QtCore, QtWidgets

app = QtWidgets.QApplication(["window", "-platform", "offscreen", "-plugin", f"TuioTouch:udp={sys.argv[1]}"])
window = QtWidgets.QWidget()
window.resize(600, 600)
button = QtWidgets.QPushButton(window)
slider = QtWidgets.QSlider(QtCore.Qt.Orientation.Horizontal, window)
rows = QtWidgets.QListWidget(window)
for n, widget in enumerate((button, slider, rows)):
    widget.setGeometry(200 * n, 0, 200, 600)
slider.setValue(50)
rows.addItems([str(n) for n in range(1000)])
rows.setVerticalScrollMode(rows.ScrollMode.ScrollPerPixel)
QtWidgets.QScroller.grabGesture(rows.viewport(), QtWidgets.QScroller.ScrollerGestureType.TouchGesture)
scroller = QtWidgets.QScroller.scroller(rows.viewport())


def say(word):
    print(word, flush=True)


button.released.connect(lambda: say("released"))
button.clicked.connect(lambda: say("clicked"))
slider.sliderReleased.connect(lambda: say(f"slider={slider.value()}"))
scroller.stateChanged.connect(lambda state: say(str(state).rpartition(".")[2]))
window.show()
window.activateWindow()
rows.scrollToItem(rows.item(500))  # from an end it would bounce back
QtCore.QTimer.singleShot(0, lambda: print("shown", file=sys.stderr, flush=True))
app.exec_()
