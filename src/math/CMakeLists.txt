target_sources(frusta PRIVATE convention.c matrix.c projection.c scalar.c view.c viewport.c)
target_sources(frusta PRIVATE convert.c frustum.c polygon.c ray.c shapes.c world_axes.c)
target_sources(frusta PRIVATE decompose.c euler.c facing.c quaternion.c transform.c xna.c)

# These promise the same bits under any flags, and link-time optimization would compile them with their caller's.
set_property(SOURCE decompose.c matrix.c ray.c scalar.c viewport.c xna.c
    TARGET_DIRECTORY frusta APPEND PROPERTY COMPILE_OPTIONS -fno-lto)
target_sources(frusta PRIVATE core_box.c)
