<?xml version="1.0" encoding="UTF-8"?>
<!-- shared-mime-info has no type for PLY, and a file manager chooses a thumbnailer by the type. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.ply">
    <comment>PLY 3D model</comment>
    <magic>
      <match type="string" value="ply\nformat " offset="0"/>
      <match type="string" value="ply\r\nformat " offset="0"/>
    </magic>
    <glob pattern="*.ply"/>
  </mime-type>
</mime-info>
