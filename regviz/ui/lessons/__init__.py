"""The classroom: a lesson’s card, the gallery and the editor. Imported only when one is asked for."""
