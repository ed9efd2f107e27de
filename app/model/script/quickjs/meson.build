# QuickJS has no pkg-config file, and keeps its header and library in folders of their own.
fs = import('fs')
quickjs_prefixes = [meson.project_source_root() / '.deps/quickjs',
  '/usr', '/usr/local', '/opt/homebrew', '/home/linuxbrew/.linuxbrew']
if get_option('quickjs_prefix') != ''
  quickjs_prefixes = [meson.project_source_root() / get_option('quickjs_prefix')]
endif

quickjs = dependency('', required: false)
multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()
foreach prefix : get_option('scripts').disabled() ? [] : quickjs_prefixes
  quickjs_header = prefix / 'include/quickjs/quickjs.h'
  # Versions before 2025-04-26 lack this tag.
  if fs.exists(quickjs_header) and fs.read(quickjs_header).contains('JS_TAG_SHORT_BIG_INT')
    quickjs_library = cc.find_library('quickjs', static: true, required: false,
      dirs: [prefix / 'lib/quickjs', prefix / 'lib64/quickjs', prefix / 'lib' / multiarch / 'quickjs'])
    if quickjs_library.found()
      # -idirafter makes it a system header, without letting its prefix hide the system's others.
      quickjs = declare_dependency(compile_args: '-idirafter' + prefix / 'include',
        dependencies: quickjs_library)
      break
    endif
  endif
endforeach

if not quickjs.found() and get_option('quickjs_prefix') == ''
  quickjs_wrap = 'quickjs'
  if fs.exists(meson.project_source_root() / 'subprojects/quickjs-2025.04.26')
    quickjs_wrap = 'quickjs-debian'
  endif
  quickjs_source = subproject(quickjs_wrap, required: get_option('scripts'))
  if quickjs_source.found()
    quickjs = quickjs_source.get_variable('quickjs')
  endif
elif not quickjs.found() and get_option('scripts').enabled()
  error('QuickJS 2025-04-26 or newer was not found under ' + quickjs_prefixes[0])
endif

libcrypto = dependency('libcrypto', required: get_option('scripts'))
have_scripts = quickjs.found() and libcrypto.found()
summary('scripts', have_scripts, bool_yn: true)
if have_scripts
  app_dependencies += [quickjs, libcrypto, math, cc.find_library('dl', required: false)]
endif

script_sources += files(
  'async_iterator.c',
  'await_loop.c',
  'builtins.c',
  'clock.c',
  'collation.c',
  'counted_loop.c',
  'endless_loop.c',
  'error_words.c',
  'errors.c',
  'from_async.c',
  'iteration.c',
  'key_counter.c',
  'locale.c',
  'metering.c',
  'source_rewrite.c',
)
