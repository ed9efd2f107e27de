app_sources += files('source.c', 'engine/table.c')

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

if not have_scripts
  app_sources += files('absent.c')
  subdir_done()
endif

# -idirafter makes it a system header, without letting its prefix hide the system's others.
app_dependencies += [zlib, libcrypto, declare_dependency(
  compile_args: ['-idirafter' + quickjs_headers],
  dependencies: [quickjs, math, cc.find_library('dl', required: false)])]

script_sources = files(
  'script.c',
  'engine/bind.c',
  'engine/callback.c',
  'engine/check.c',
  'engine/context.c',
  'engine/convert.c',
  'engine/engine.c',
  'engine/errors.c',
  'engine/files.c',
  'engine/hints.c',
  'engine/language/async_iterator.c',
  'engine/language/await_loop.c',
  'engine/language/builtins.c',
  'engine/language/collation.c',
  'engine/language/from_async.c',
  'engine/language/locale.c',
  'engine/language/mend.c',
  'engine/limits.c',
  'engine/memory.c',
  'engine/modules.c',
  'engine/objects.c',
  'engine/rejections.c',
  'engine/run.c',
  'engine/show.c',
  'engine/stop.c',
  'engine/table.c',
  'engine/time.c',
  'common/abort.c',
  'common/blob.c',
  'common/channel.c',
  'common/clone_read.c',
  'common/clone_write.c',
  'common/common.c',
  'common/dispatch.c',
  'common/encoding.c',
  'common/event.c',
  'common/exception.c',
  'common/pairs.c',
  'common/target.c',
  'common/timeline/entries.c',
  'common/timeline/observer.c',
  'common/timeline/user_timing.c',
  'common/url.c',
  'common/url_parse.c',
  'web/fetch/exchange.c',
  'web/fetch/fetch.c',
  'web/frames.c',
  'web/imports.c',
  'web/performance.c',
  'web/ports.c',
  'web/scheduler.c',
  'web/scope.c',
  'web/script_timing.c',
  'web/slowness.c',
  'web/storage.c',
  'web/timers.c',
  'web/unmodelled.c',
  'web/window.c',
  'web/worker.c',
  'web/worker_scope.c',
)

subdir('console')
subdir('web/dom')
subdir('node')
subdir('stepping')
app_sources += script_sources
