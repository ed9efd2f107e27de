foreach name : ['process', 'site', 'splice']
  test('real-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [app, cmocka]),
    suite: name == 'site' ? ['real', 'threads'] : 'real', timeout: 120)
endforeach
