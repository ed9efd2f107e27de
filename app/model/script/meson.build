script_sources = files('script.c')
subdir('quickjs')
if not have_scripts
  app_sources += files('absent.c')
  subdir_done()
endif

subdir('url')
subdir('engine')
subdir('bind')
subdir('console')
subdir('packages')
subdir('common')
subdir('web')
subdir('node')
subdir('rewrite')
subdir('stacks')
subdir('stepping')
app_sources += script_sources
