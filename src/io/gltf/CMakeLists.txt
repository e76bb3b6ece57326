target_sources(frusta-io PRIVATE
    accessors.c animations.c buffers.c container.c fittings.c gltf.c json.c materials.c meshes.c nodes.c objects.c
    textures.c uri.c)
target_link_libraries(frusta-io PRIVATE PkgConfig::FRUSTA_JANSSON meshoptimizer::meshoptimizer)

if(FRUSTA_HAS_DRACO)
    target_sources(frusta-io PRIVATE draco.cpp)
    target_compile_definitions(frusta-io PRIVATE FR_HAS_DRACO)
    target_include_directories(frusta-io SYSTEM PRIVATE ${FRUSTA_DRACO_INCLUDE_DIR})
    target_link_libraries(frusta-io PRIVATE ${FRUSTA_DRACO_LIBRARY})
    set_target_properties(frusta-io PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
endif()
