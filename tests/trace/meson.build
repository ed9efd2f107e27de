inputs = {'profile': files('../export/chromium-trace.json'), 'functions': meson.current_source_dir() / 'maps'}
foreach name : ['flame', 'functions', 'missing', 'profile', 'trace']
  test('trace-' + name, executable('test_trace_' + name, 'test_' + name + '.c', '../export/folder.c',
    dependencies: [app, cmocka]), args: inputs.get(name, []), timeout: 120,
    suite: name == 'trace' ? ['trace', 'threads'] : 'trace')
endforeach

test('trace-stats', find_program('stats.sh'), args: looplab, suite: 'trace', timeout: 120)
test('trace-devtools', find_program('devtools.sh'), args: looplab, suite: 'trace', timeout: 120)

# For tests/peers/trace-speed.mjs.
bench_zoom = executable('bench_zoom', 'bench_zoom.c', dependencies: app)
