target_sources(frusta-io PRIVATE
    assemble.c bleed.c budget.c colors.c doubled_polygons.c ear_clipping.c find_file.c format.c load.c materials.c model.c mtl.c
    mtl_dialect.c mtl_map.c names.c number.c obj.c obj_count.c obj_paint.c obj_parse.c obj_settings.c obj_syntax.c
    origin.c plain_lines.c ply.c ply_blocks.c ply_faces.c ply_header.c ply_vertices.c polygons.c references.c
    stl_binary.c stl_colors.c stl_text.c text.c)
