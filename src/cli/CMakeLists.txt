if(NOT TARGET frusta-io)
    return()
endif()

# What the viewer shares with the program.
add_library(frusta-cli-common STATIC
    buffer.c calibrated.c clip.c collisions.c console.c field_flags.c frame_checks.c lettering.c mentions.c models.c options.c
    os/${FRUSTA_OS}.c outputs.c picture.c render_flags.c text.c values.c)
frusta_set_options(frusta-cli-common)
set_property(SOURCE os/${FRUSTA_OS}.c PROPERTY INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(frusta-cli-common PUBLIC frusta-io PkgConfig::FRUSTA_JANSSON)
target_include_directories(frusta-cli-common SYSTEM PRIVATE ${FRUSTA_CODECS_INCLUDE_DIRS}) # for stb's font

add_executable(frusta-cli
    batch.c devices.c file_list.c info.c interrupt.c job.c lane.c main.c record.c render.c report.c sequence.c
    frames/draw.c frames/pipeline.c frames/ring.c frames/save.c
    explain/command.c explain/draw_file.c explain/json_fields.c explain/json_text.c explain/matrix.c
    explain/matrix_reading.c explain/matrix_report.c explain/report.c)
frusta_set_options(frusta-cli)
set_target_properties(frusta-cli PROPERTIES OUTPUT_NAME frusta)
target_link_libraries(frusta-cli PRIVATE frusta-cli-common)
