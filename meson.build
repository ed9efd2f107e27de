project('looplab', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_DARWIN_C_SOURCE',
  '-DLOOPLAB_VERSION="@0@"'.format(meson.project_version()),
  '-DLOOPLAB_DATA_FROM_BIN="../@0@/looplab"'.format(get_option('datadir')),
  cc.get_supported_arguments(
    '-Wconversion', '-Wshadow=local', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
    '-Wformat=2', '-Wno-format-nonliteral', '-Wno-format-truncation', '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    # In C an enum's constant is an int; only C++ deprecates mixing one with a float.
    '-Wno-enum-float-conversion',
    # Contracted multiply-adds would make pictures differ between processors.
    '-ffp-contract=off'),
  language: 'c')

root = include_directories('.')
math = cc.find_library('m', required: false)

subdir('loop')
subdir('render')
subdir('app')

looplab = executable('looplab', 'app/main.c', dependencies: app, install: true)
subdir('assets')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
