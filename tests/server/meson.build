foreach name : ['phases', 'timers', 'pool']
  test('node-' + name, executable('test_node_' + name, 'test_' + name + '.c', 'fixture.c',
    dependencies: [loop, cmocka]), suite: ['server', 'threads'])
endforeach

foreach name : ['server']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [app, cmocka]),
    suite: ['server', 'threads'], timeout: 120)
endforeach
