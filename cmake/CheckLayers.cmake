# Fails if a folder of lib/ includes a header of a later one.
#   cmake -DROOT=CHECKOUT "-DLAYERS=FIRST;SECOND..." -P CheckLayers.cmake
cmake_minimum_required(VERSION 3.21)

# Fails for each private header, included in `folder`, that is not in one of the
# layers which follow as arguments.
function(check folder)
  file(GLOB sources RELATIVE ${ROOT} ${ROOT}/${folder}/*.h ${ROOT}/${folder}/*.cpp)
  foreach(source IN LISTS sources)
    file(STRINGS ${ROOT}/${source} lines REGEX "^ *# *include")
    foreach(line IN LISTS lines)
      if(NOT line MATCHES "[\"<](\\.\\./|lib/)*([^\">]+)/([^/\">]+)\\.[a-z]+[\">]")
        continue()
      endif()
      set(layer ${CMAKE_MATCH_2})
      set(name ${CMAKE_MATCH_3})
      # A public header belongs to the layer of its name, if there is one.
      if(layer STREQUAL allocfn AND folder MATCHES "^lib/")
        string(REPLACE Infer Infer/Report layer ${name})
      endif()
      if(layer IN_LIST LAYERS AND NOT layer IN_LIST ARGN)
        message(SEND_ERROR "${source} may not use lib/${layer}: ${line}")
      endif()
    endforeach()
  endforeach()
endfunction()

foreach(layer IN LISTS LAYERS)
  list(APPEND allowed ${layer})
  check(lib/${layer} ${allowed})
endforeach()
# The command line recognizes and infers through public headers alone.
check(tools/allocfn Support)
