# Sets FRUSTA_HAS_DRACO. Included at the top, where a language must be enabled for every program that links it.
set(FRUSTA_HAS_DRACO FALSE)
if(FRUSTA_USE_DRACO)
    include(CheckLanguage)
    check_language(CXX)
    find_path(FRUSTA_DRACO_INCLUDE_DIR draco/compression/decode.h)
    # The archive comes first: relocating the shared library would slow every start, whatever the model's format.
    find_library(FRUSTA_DRACO_LIBRARY NAMES libdraco.a draco)
    if(CMAKE_CXX_COMPILER AND FRUSTA_DRACO_INCLUDE_DIR AND FRUSTA_DRACO_LIBRARY)
        enable_language(CXX)
        # Programs are still linked by the C compiler, with its flags. CMake adds the C++ runtime.
        set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES FALSE)
        set(FRUSTA_HAS_DRACO TRUE)
    else()
        message(STATUS "Frusta: no Draco or C++ compiler, so Draco-compressed glTF is refused")
    endif()
endif()
