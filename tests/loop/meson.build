loop_fixture = static_library('loop_fixture', 'fixture.c', dependencies: [loop, cmocka])
foreach name : ['invariants', 'record', 'rendering', 'scheduler', 'tasks', 'time']
  test('loop-' + name, executable('test_' + name, 'test_' + name + '.c',
    link_with: loop_fixture, dependencies: [loop, cmocka]), suite: ['loop', 'threads'], timeout: 120)
endforeach
