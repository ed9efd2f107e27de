test('install', find_program('install.sh'), args: [looplab, get_option('prefix')],
  depends: generated_manuals, suite: 'install', timeout: 240)
test('dev', find_program('dev.sh'), args: looplab, suite: 'install')
test('layers', find_program('layers.sh'), args: looplab, suite: 'install')

# The test builds it against the installed library. This puts it under the lint.
executable('embed', '../../docs/embed.c', dependencies: loop, build_by_default: false)
