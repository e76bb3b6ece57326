add_library(xna-effects STATIC common.c dual_texture.c environment_map.c skinned.c)
frusta_set_options(xna-effects)
target_include_directories(xna-effects PUBLIC .)
target_link_libraries(xna-effects PUBLIC frusta)
