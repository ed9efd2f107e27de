foreach name : ['phases', 'timers', 'pool', 'server', 'views']
  test('server-' + name, executable('test_server_' + name, 'test_' + name + '.c', 'fixture.c',
    dependencies: [app, cmocka]), suite: ['server', 'threads'], timeout: 120)
endforeach

test('server-actions', find_program('actions.sh'), args: looplab, suite: 'server', timeout: 120)
