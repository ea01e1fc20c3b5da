# The components are "cli" and "window". packaging/package.sh builds on them.
include(GNUInstallDirs)
set(generated "${PROJECT_BINARY_DIR}/app")
set(data "${CMAKE_INSTALL_DATADIR}")

# RPATH and not RUNPATH, so that it also serves the libraries' own libraries. The build tree has the same one:
# a path that CMake is to rewrite ends in an empty entry, which loads libraries from the current folder.
set_target_properties(tidemark tidemark-cli PROPERTIES
    INSTALL_RPATH "$ORIGIN/../lib/tidemark" BUILD_WITH_INSTALL_RPATH ON)

foreach(pair "tidemark-cli;cli" "tidemark;window")
    list(GET pair 0 program)
    list(GET pair 1 component)
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
    install(TARGETS ${program} COMPONENT ${component})
    install(FILES "${generated}/${program}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
    install(FILES "${generated}/${program}.bash" DESTINATION "${data}/bash-completion/completions"
        RENAME ${program} COMPONENT ${component})
endforeach()

file(GLOB private_libraries "${TIDEMARK_CONDA}/lib/libhiredis.so.*" "${TIDEMARK_CONDA}/lib/libsimdjson.so.*")
file(COPY ${private_libraries} DESTINATION "${PROJECT_BINARY_DIR}/lib/tidemark")
install(FILES ${private_libraries} DESTINATION lib/tidemark COMPONENT cli)
file(GLOB records "${TIDEMARK_CONDA}/conda-meta/*.json")
foreach(record IN LISTS records)
    file(READ "${record}" json)
    string(JSON name GET "${json}" name)
    string(JSON source GET "${json}" extracted_package_dir)
    install(DIRECTORY "${source}/info/licenses/" DESTINATION "${data}/doc/tidemark/licenses/${name}" COMPONENT cli OPTIONAL)
endforeach()
install(FILES README.md THIRD_PARTY.md CHANGELOG.md DESTINATION "${data}/doc/tidemark" COMPONENT cli)
install(DIRECTORY docs resources/jobs DESTINATION "${data}/doc/tidemark" COMPONENT cli)

install(FILES packaging/tidemark.desktop DESTINATION "${data}/applications" COMPONENT window)
install(FILES packaging/tidemark.metainfo.xml DESTINATION "${data}/metainfo"
    RENAME app.tidemark.tidemark.metainfo.xml COMPONENT window)
install(FILES resources/icons/tidemark.svg DESTINATION "${data}/icons/hicolor/scalable/apps" COMPONENT window)
