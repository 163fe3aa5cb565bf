title: Multiword expressions over time
description: >-
  Finds the multiword expressions of a dated corpus and traces their usages. As it stands it
  runs on the State of the Union addresses. For a corpus of your own:
  `spacy project run all . --vars.corpus my.jsonl --vars.targets my-targets.txt`

vars:
  corpus: corpus/sotu.jsonl
  targets: corpus/targets.txt
  model: "blank:en"
  min_count: 5
  store: corpus/store
  results: results
  # The config for the workflow `components`. "parsed" adds pairs, and needs en_core_web_sm.
  pipeline: components

directories: [corpus, pipelines]

workflows:
  all: [export, annotate, discover, trace]
  components: [export, assemble, mark, train]

# weasel joins two neighbouring items of a list into one if each is a bare variable.
commands:
  - name: export
    help: Export the demo's corpus from the sotu package
    script:
      - python corpus/export_sotu.py corpus/sotu.jsonl
    deps: [corpus/export_sotu.py]
    outputs: [corpus/sotu.jsonl]

  - name: annotate
    help: Tokenise or parse the corpus once
    script:
      - >-
        python -m mwe_components annotate "${vars.corpus}" -o "${vars.store}"
        --model "${vars.model}" --config configs/settings.cfg
    deps: ["${vars.corpus}", configs/settings.cfg]
    outputs: ["${vars.store}"]

  - name: discover
    help: Count and rank multiword expressions
    script:
      - >-
        python -m mwe_components discover "${vars.store}" -o "${vars.results}"
        --min-count ${vars.min_count} --config configs/settings.cfg
    deps: ["${vars.store}", configs/settings.cfg]
    outputs: ["${vars.results}/candidates.csv", "${vars.results}/examples.csv"]

  - name: trace
    help: Fit the targets' usages over time
    script:
      - >-
        python -m mwe_components trace "${vars.store}" -o "${vars.results}"
        --targets "${vars.targets}" --config configs/settings.cfg
    deps: ["${vars.store}", configs/settings.cfg, "${vars.targets}"]
    outputs: ["${vars.results}/timeline.csv", "${vars.results}/occurrences.csv"]

  - name: assemble
    help: Build a spaCy pipeline with the components from its config
    script:
      - >-
        python -m spacy assemble "configs/${vars.pipeline}.cfg" pipelines/finder
        --paths.targets "${vars.targets}"
    deps: ["configs/${vars.pipeline}.cfg", "${vars.targets}"]
    outputs: [pipelines/finder]

  - name: mark
    help: Run that pipeline over the corpus, and store the Docs with their spans
    script:
      - >-
        python -m mwe_components annotate "${vars.corpus}" -o "${vars.store}-marked"
        --model pipelines/finder --config configs/settings.cfg
    deps: ["${vars.corpus}", pipelines/finder, configs/settings.cfg]
    outputs: ["${vars.store}-marked"]

  - name: train
    help: Run both trainers on the spans that the components set
    script:
      - >-
        python -m mwe_components run "${vars.store}-marked" -o "${vars.results}-components"
        --min-count ${vars.min_count} --config configs/settings.cfg
    deps: ["${vars.store}-marked", configs/settings.cfg]
    outputs:
      - "${vars.results}-components/candidates.csv"
      - "${vars.results}-components/timeline.csv"
