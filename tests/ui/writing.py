"""Working the lesson and playlist editors."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

_KEYS = ("End", "Return", "Ctrl+")


def write(driver, *parts):
    """Type into whatever has the focus, through the window, so that its shortcuts get their chance."""
    for part in parts:
        if part.startswith(_KEYS):
            driver.keys(part)
        else:
            for letter in part:
                QTest.keyClick(driver.window.windowHandle(), letter)
    driver.settle()


def capture(driver, editor, title):
    driver.push(editor.steps.buttons["capture" if editor.steps.page else "first"])
    write(driver, title)
    return editor.steps.page


def choose_row(driver, rows, index):
    rows.scrollToItem(rows.item(index))
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualItemRect(rows.item(index)).center())
    driver.settle()


def pick(driver, button, command):
    """From the menu that a button opens."""
    driver.push(button)
    menu = QApplication.activePopupWidget()
    menu.close()
    driver.window.activateWindow()
    driver.settle()
    menu.findChild(QAction, command).trigger()
    driver.settle()
