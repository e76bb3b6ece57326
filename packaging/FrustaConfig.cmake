# Frusta::frusta and Frusta::io are the shared libraries, and Frusta::frusta-static and Frusta::io-static the archives.
# A build without the codecs has no `io`, so ask for that component to be sure of it.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/FrustaTargets.cmake)

foreach(frusta_component IN LISTS Frusta_FIND_COMPONENTS)
    if(TARGET Frusta::${frusta_component})
        set(Frusta_${frusta_component}_FOUND TRUE)
    elseif(Frusta_FIND_REQUIRED_${frusta_component})
        set(Frusta_FOUND FALSE)
        set(Frusta_NOT_FOUND_MESSAGE "This installation has no Frusta::${frusta_component}")
    endif()
endforeach()
unset(frusta_component)
