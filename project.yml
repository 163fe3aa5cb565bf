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
  # The config for the workflow `ship`. "tagger-parsed" sources into en_core_web_sm.
  tagger: tagger
  sample: corpus/sample.csv
  labels: corpus/labels.tsv

directories: [corpus, pipelines, packages]

workflows:
  all: [export, annotate, discover, trace, report, tag]
  ship: [report, source, score, package]
  learn: [export, split, fit]
  components: [export, assemble, mark, train]

# weasel joins a list item that is a bare variable to the next item, if that starts with one.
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
        --min-count ${vars.min_count} --diagnostics --config configs/settings.cfg
    deps: ["${vars.store}", configs/settings.cfg]
    outputs: ["${vars.results}/candidates.csv", "${vars.results}/examples.csv"]

  - name: trace
    help: Fit the targets' usages over time
    script:
      - >-
        python -m mwe_components trace "${vars.store}" -o "${vars.results}"
        --targets "${vars.targets}" --diagnostics --config configs/settings.cfg
    deps: ["${vars.store}", configs/settings.cfg, "${vars.targets}"]
    # Neither usages.csv nor model.json: renaming a usage must not cause a refit.
    outputs:
      - "${vars.results}/verdicts.csv"
      - "${vars.results}/timeline.csv"
      - "${vars.results}/occurrences.csv"
      - "${vars.results}/pipeline/mwe_usage/model.npz"

  - name: report
    help: Write the page, the workbook and the figures, and name the pipeline's usages
    script:
      - python -m mwe_components report "${vars.results}"
    deps:
      - "${vars.results}/candidates.csv"
      - "${vars.results}/discover.json"
      - "${vars.results}/trace.json"
      - "${vars.results}/usages.csv"
      - "${vars.results}/occurrences.csv"
    outputs: ["${vars.results}/report.html", "${vars.results}/results.xlsx"]

  - name: tag
    help: Label the usages in a sample of new text
    script:
      - >-
        python -m mwe_components tag "${vars.results}/pipeline" "${vars.sample}"
        -o "${vars.results}/tagged.csv"
    deps: ["${vars.results}/pipeline", "${vars.results}/usages.csv", "${vars.sample}"]
    outputs: ["${vars.results}/tagged.csv"]

  - name: evaluate
    help: Compare the usages with labels. The demo's are model-labelled
    script:
      - python -m mwe_components evaluate usages "${vars.results}" --gold "${vars.labels}"
    deps: ["${vars.results}/occurrences.csv", "${vars.results}/usages.csv", "${vars.labels}"]
    outputs: ["${vars.results}/usage-scores.csv", "${vars.results}/usage-shares.png"]

  - name: source
    help: Assemble a pipeline that sources the fitted components
    script:
      - >-
        python -m spacy assemble "configs/${vars.tagger}.cfg" pipelines/tagger
        --paths.fitted "${vars.results}/pipeline"
    deps: ["configs/${vars.tagger}.cfg", "${vars.results}/pipeline"]
    outputs: [pipelines/tagger]

  - name: score
    help: Score that pipeline against the labels with spacy evaluate
    script:
      - python corpus/export_gold.py "${vars.corpus}" "${vars.labels}" corpus/gold.spacy
      - python -m spacy evaluate pipelines/tagger corpus/gold.spacy --output pipelines/scores.json
    deps: ["${vars.corpus}", pipelines/tagger, "${vars.labels}", corpus/export_gold.py]
    outputs: [pipelines/scores.json]

  - name: package
    help: Build that pipeline into a wheel
    script:
      - >-
        python -m spacy package pipelines/tagger packages --name mwe_usages --version 1.0.0
        --build wheel --force
    deps: [pipelines/tagger]
    outputs: [packages]

  - name: split
    help: Make spaCy's training and development corpora from the labels
    script:
      - >-
        python corpus/export_gold.py "${vars.corpus}" "${vars.labels}"
        corpus/train.spacy corpus/dev.spacy
    deps: ["${vars.corpus}", corpus/export_gold.py, "${vars.labels}"]
    outputs: [corpus/train.spacy, corpus/dev.spacy]

  - name: fit
    help: Train a pipeline on their gold spans with spacy train
    script:
      - >-
        python -m spacy train configs/train.cfg --output pipelines/trained
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
    deps: [configs/train.cfg, corpus/train.spacy, corpus/dev.spacy]
    outputs: [pipelines/trained]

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
