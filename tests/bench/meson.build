# Built only by ./dev bench, which then calls run.sh.
benchmarks = [bench_zoom]
programs = {'looplab': [loop], 'drawing': [app]}
libuv = dependency('libuv', required: false)
if libuv.found()
  programs += {'libuv': [libuv, loop]}
endif
if have_scripts
  programs += {'quickjs': [app]}
endif
foreach name, libraries : programs
  benchmarks += executable('bench_' + name, 'c' / name + '.c', dependencies: libraries,
    build_by_default: false)
endforeach
alias_target('benchmarks', benchmarks)
