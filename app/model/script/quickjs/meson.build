# QuickJS has no pkg-config file, and keeps its header and library in folders of their own.
quickjs_prefixes = [meson.project_source_root() / '.deps/quickjs',
  '/usr', '/usr/local', '/opt/homebrew', '/home/linuxbrew/.linuxbrew']
if get_option('quickjs_prefix') != ''
  quickjs_prefixes = [meson.project_source_root() / get_option('quickjs_prefix')]
endif

have_scripts = false
multiarch = run_command(cc.cmd_array(), '-print-multiarch', check: false).stdout().strip()
foreach prefix : get_option('scripts').disabled() ? [] : quickjs_prefixes
  quickjs_headers = prefix / 'include'
  quickjs_header = quickjs_headers / 'quickjs/quickjs.h'
  # Versions before 2025-04-26 lack this tag.
  if import('fs').exists(quickjs_header) and import('fs').read(quickjs_header).contains('JS_TAG_SHORT_BIG_INT')
    quickjs = cc.find_library('quickjs', static: true, required: false,
      dirs: [prefix / 'lib/quickjs', prefix / 'lib64/quickjs', prefix / 'lib' / multiarch / 'quickjs'])
    have_scripts = quickjs.found()
    if have_scripts
      break
    endif
  endif
endforeach

if have_scripts
  zlib = dependency('zlib', required: get_option('scripts'))
  libcrypto = dependency('libcrypto', required: get_option('scripts'))
  have_scripts = zlib.found() and libcrypto.found()
elif get_option('scripts').enabled()
  error('QuickJS was not found under ' + ', '.join(quickjs_prefixes) + '; set -Dquickjs_prefix')
endif
summary('scripts', have_scripts, bool_yn: true)

if have_scripts
  # -idirafter makes it a system header, without letting its prefix hide the system's others.
  app_dependencies += [zlib, libcrypto, declare_dependency(
    compile_args: ['-idirafter' + quickjs_headers],
    dependencies: [quickjs, math, cc.find_library('dl', required: false)])]
endif
