target_sources(frusta PRIVATE convention.c matrix.c projection.c scalar.c view.c viewport.c)
target_sources(frusta PRIVATE convert.c frustum.c polygon.c ray.c shapes.c world_axes.c)
target_sources(frusta PRIVATE decompose.c euler.c facing.c quaternion.c transform.c xna.c)

# Link-time optimization would inline XNA's arithmetic into its caller, and compile it with the caller's flags.
set_property(SOURCE scalar.c xna.c TARGET_DIRECTORY frusta APPEND PROPERTY COMPILE_OPTIONS -fno-lto)
target_sources(frusta PRIVATE core_box.c)
