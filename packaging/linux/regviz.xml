<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-regviz-scene">
    <comment>regviz scene</comment>
    <icon name="regviz"/>
    <glob pattern="*.regviz"/>
  </mime-type>
  <mime-type type="application/x-regviz-lesson">
    <comment>regviz lesson</comment>
    <icon name="regviz"/>
    <glob pattern="*.regviz-lesson"/>
  </mime-type>
  <mime-type type="application/x-regviz-assignment">
    <comment>regviz assignment</comment>
    <icon name="regviz"/>
    <glob pattern="*.regviz-assignment"/>
  </mime-type>
  <mime-type type="application/x-regviz-handin">
    <comment>regviz hand-in</comment>
    <icon name="regviz"/>
    <glob pattern="*.regviz-handin"/>
  </mime-type>
</mime-info>
