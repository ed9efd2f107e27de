# QuickJS's library, unpatched, and without quickjs-libc.c, which gives scripts files and processes.
project('quickjs', 'c', version: '2025-04-26', license: 'MIT')

quickjs = declare_dependency(
  include_directories: include_directories('include', is_system: true),
  link_with: static_library('quickjs',
    'quickjs.c', 'dtoa.c', 'libregexp.c', 'libunicode.c', 'cutils.c',
    c_args: ['-D_GNU_SOURCE', '-DCONFIG_VERSION="@0@"'.format(meson.project_version()), '-fwrapv',
      '-w', '-fno-sanitize=all'],
    dependencies: dependency('threads'),
    # As a packaged one is built, whatever looplab's own options are.
    override_options: ['c_std=gnu11', 'optimization=2', 'debug=false', 'werror=false']))
