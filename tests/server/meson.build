foreach name : ['phases', 'timers', 'pool', 'server', 'views']
  test('server-' + name, executable('test_server_' + name, 'test_' + name + '.c', 'fixture.c',
    dependencies: [app, cmocka]), suite: ['server', 'threads'], timeout: 120)
endforeach

test('server-actions', find_program('actions.sh'), args: looplab, suite: 'server', timeout: 120)
foreach name : ['programs', 'causes', 'requests']
  test('real-node-' + name, find_program(name + '.sh'), args: looplab,
    suite: name == 'causes' ? 'real' : ['real', 'threads'], timeout: 300)
endforeach
test('real-node-window', find_program('real-window.sh'), args: looplab,
  suite: ['real', 'window', 'threads'], is_parallel: false, timeout: 300)
