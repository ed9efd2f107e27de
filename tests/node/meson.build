if have_scripts
  test('node-endings', find_program('endings.sh'), args: looplab, suite: 'script', timeout: 180)
  test('node-abuse', find_program('abuse.sh'), args: looplab, suite: 'script', timeout: 180)
endif
