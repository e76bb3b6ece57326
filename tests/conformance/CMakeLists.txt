include(xna.cmake)
include(drivers.cmake)
