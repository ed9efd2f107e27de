foreach name : ['jpeg', 'process', 'site', 'splice']
  test('real-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [app, cmocka]),
    suite: name == 'site' ? ['real', 'threads'] : 'real', timeout: 120)
endforeach

foreach name : ['console', 'faults', 'figures', 'handout', 'pairs']
  test('chromium-' + name, find_program(name + '.sh'), args: looplab,
    suite: name == 'faults' ? ['real', 'threads'] : 'real', timeout: 300)
endforeach
foreach name : ['monkey', 'window']
  test('real-' + name, find_program(name + '.sh'), args: looplab, suite: ['real', 'window', 'threads'],
    timeout: 300)
endforeach
