loop_sources = files(
  'core/clock.c',
  'core/memory.c',
)

loop_dependencies = [dependency('threads'), math]
loop_library = static_library('looplab', loop_sources,
  include_directories: root, dependencies: loop_dependencies, implicit_include_directories: false)
loop = declare_dependency(link_with: loop_library, include_directories: root,
  dependencies: loop_dependencies)
