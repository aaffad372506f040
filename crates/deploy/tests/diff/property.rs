//! Draws a chart, a Secret and a change, and holds the verdict against what really happens.
//!
//! The truth uses nothing of `deploy`: it lays the variables over each other as the kubelet does,
//! and then accepts and verifies a turn for every name of every model.

use std::collections::BTreeMap;

use opengeni_deploy::Input;
use opengeni_deploy::config::catalog::{Catalog, DigestInput, Model};
use opengeni_deploy::config::contracts::{Latency, ReasoningEffort, Source as Chooser};
use opengeni_deploy::config::policy::{Request, TurnRow, resolve, verify};
use opengeni_deploy::config::{Env, Release};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::*;

const DATABASE: &str = "OPENGENI_DATABASE_URL";
const BUCKET: &str = "OPENGENI_OBJECT_STORAGE_BUCKET";

/// How many contents of a Secret a safe verdict is held against.
const CONTENTS: usize = 12;

type Variables = BTreeMap<&'static str, String>;

/// Each variable that is drawn, with its values.
fn pool() -> Vec<(&'static str, Vec<String>)> {
    let crane = json!({"id": "north/crane", "aliases": ["crane"]});
    let [mut sized, mut labelled, mut dearer] = [heron(), heron(), heron()];
    sized["contextWindowTokens"] = json!(1_050_000);
    labelled["label"] = json!("Heron");
    dearer["pricing"] = rates(3_000_000);
    let registries =
        [vec![heron()], vec![sized], vec![labelled], vec![dearer], vec![heron(), crane]];
    let priced = ["north/heron", "north/crane", "gpt-5.4", "gpt-5.6-sol", "codex/gpt-5.6-sol"];
    let plain: &[(&str, &[&str])] = &[
        (DEFAULT, &["gpt-5.6-sol", "gpt-5.6-luna", "gpt-5.4", "north/heron", "crane"]),
        (
            ALLOWED,
            &["gpt-5.6-sol", "gpt-5.6-sol,gpt-5.6-luna", "gpt-5.4,gpt-5.6-sol", "north/crane"],
        ),
        ("OPENGENI_OPENAI_PROVIDER", &["openai", "azure"]),
        ("OPENGENI_OPENAI_BASE_URL", &["https://a.example/v1", "https://b.example/v1"]),
        ("OPENGENI_AZURE_OPENAI_BASE_URL", &["https://c.example/v1", "https://d.example/v1"]),
        ("OPENGENI_AZURE_OPENAI_ENDPOINT", &["https://e.example", "https://f.example"]),
        (AZURE_KEY, &["key-1", "key-2"]),
        (GATEWAY_KEY, &["key-1", "key-2"]),
        ("OPENGENI_OPENAI_REASONING_EFFORT", &["low", "high"]),
        ("OPENGENI_OPENAI_ALLOWED_REASONING_EFFORTS", &["low,high", "low", "high"]),
        ("OPENGENI_CONTEXT_WINDOW_TOKENS", &["1050000", "1.05e6", "500000"]),
        ("OPENGENI_CONTEXT_EFFECTIVE_WINDOW_TOKENS", &["300000", "400000"]),
        ("OPENGENI_CONTEXT_AUTO_COMPACT_THRESHOLD_TOKENS", &["200000", "250000"]),
        ("OPENGENI_MODEL_TOOL_OUTPUT_TRUNCATION_TOKENS", &["10000", "9000"]),
        ("OPENGENI_WEB_SEARCH_ENABLED", &["true", "1", "false"]),
        ("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", &["true", "false"]),
        ("OPENGENI_SUPERGROK_SUBSCRIPTION_ENABLED", &["true", "false"]),
        (DATABASE, &["postgres://a:1@db/one", "postgres://a:2@db/one", "postgres://a:1@db/two"]),
        (BUCKET, &["one", "two"]),
        (KEY, &[ONE_KEY, OTHER_KEY]),
        ("OPENGENI_OPENAI_API_KEY", &["key-1", "key-2"]),
        ("OPENGENI_SERVICE_NAME", &["a", "b"]),
    ];
    let mut pool = vec![
        (REGISTRY, registries.iter().map(|models| registry(models)).collect()),
        (PRICES, priced.iter().map(|id| prices(id, 2_000_000)).collect()),
    ];
    pool.extend(plain.iter().map(|(name, all)| (*name, all.iter().map(|&it| it.into()).collect())));
    pool
}

#[derive(Clone, Debug)]
struct Chart {
    release: Release,
    is_secret_last: bool,
    config: Variables,
    api: Variables,
    worker: Variables,
    /// The keys that an `ExternalSecret` lists, each with its version. `None` if there is no list.
    listed: Option<BTreeMap<&'static str, u32>>,
    /// The version of an entry that brings all the keys at once.
    version: u32,
}

impl Chart {
    fn render(&self, secret: Option<&Variables>) -> String {
        let mut imports = [json!({"configMapRef": {"name": "config"}}), all_of("runtime")];
        if !self.is_secret_last {
            imports.reverse();
        }
        let entries = |env: &Variables| -> Vec<_> { env.iter().map(|(k, v)| set(k, v)).collect() };
        let config =
            json!({"kind": "ConfigMap", "metadata": {"name": "config"}, "data": self.config});
        let producer = match (secret, &self.listed) {
            (Some(content), _) => crate::secret("runtime", &json!(content)),
            (None, Some(keys)) => external_secret(&Vec::from_iter(keys.clone())),
            (None, None) => open_external_secret(self.version),
        };
        let api = pod("api", &imports, &entries(&self.api));
        let worker = pod("worker", &imports, &entries(&self.worker));
        format!("{producer}{api}{worker}---\n{config}\n")
    }

    fn inputs(&self, secret: Option<&Variables>) -> Inputs {
        under(self.release, &self.render(secret))
    }

    /// What the API and the worker get.
    fn environments(&self, secret: &Variables) -> [Env; 2] {
        let [first, second] =
            if self.is_secret_last { [&self.config, secret] } else { [secret, &self.config] };
        [&self.api, &self.worker].map(|own| {
            let mut env: Env =
                first.iter().chain(second).chain(own).map(|(k, v)| (*k, v.as_str())).collect();
            env.set(Release::VARIABLE, self.release.as_str());
            env
        })
    }
}

struct Draw {
    runner: TestRunner,
    pool: Vec<(&'static str, Vec<String>)>,
}

impl Draw {
    fn new() -> Self {
        Self { runner: TestRunner::default(), pool: pool() }
    }

    fn below(&mut self, limit: usize) -> usize {
        (0..limit).new_tree(&mut self.runner).unwrap().current()
    }

    /// The settings that list models come up most often, since they interact with all the others.
    fn name(&mut self) -> &'static str {
        let limit = if self.below(2) == 0 { 4 } else { self.pool.len() };
        let index = self.below(limit);
        self.pool[index].0
    }

    fn value(&mut self, name: &str) -> String {
        let values = self.pool.iter().find(|it| it.0 == name).unwrap().1.clone();
        values[self.below(values.len())].clone()
    }

    fn variables(&mut self, most: usize) -> Variables {
        let names: Vec<_> = (0..self.below(most + 1)).map(|_| self.name()).collect();
        names.into_iter().map(|name| (name, self.value(name))).collect()
    }

    fn chart(&mut self) -> Chart {
        let mut config = self.variables(6);
        // With these, Azure loads wherever it is chosen.
        config.insert("OPENGENI_AZURE_OPENAI_AD_TOKEN", "token".into());
        config.entry("OPENGENI_AZURE_OPENAI_BASE_URL").or_insert("https://c.example/v1".into());
        let own = self.variables(3);
        let keys = self.variables(3).into_keys().map(|name| (name, 1)).collect();
        Chart {
            release: [Release::V0_6_9, Release::V0_18_0][self.below(2)],
            is_secret_last: self.below(2) == 0,
            config,
            api: own.clone(),
            worker: own,
            listed: (self.below(2) == 0).then_some(keys),
            version: 1,
        }
    }

    fn change(&mut self, old: &Chart) -> Chart {
        let mut new = old.clone();
        for _ in 0..=self.below(2) {
            let name = self.name();
            let value = (self.below(5) > 0).then(|| self.value(name));
            let edit = |variables: &mut Variables| match &value {
                Some(value) => variables.insert(name, value.clone()),
                None => variables.remove(name),
            };
            match (self.below(12), &mut new.listed) {
                (0, _) => new.is_secret_last ^= true,
                (1, None) => new.version += 1,
                (1, Some(keys)) if value.is_some() => *keys.entry(name).or_default() += 1,
                (1, Some(keys)) => drop(keys.remove(name)),
                (2, _) => drop(edit(&mut new.api)),
                (3, _) => drop(edit(&mut new.worker)),
                (4..=6, _) => drop([edit(&mut new.api), edit(&mut new.worker)]),
                _ => drop(edit(&mut new.config)),
            }
        }
        new
    }

    fn content(&mut self, chart: &Chart) -> Variables {
        match &chart.listed {
            Some(keys) => keys.keys().map(|&name| (name, self.value(name))).collect(),
            None => self.variables(5),
        }
    }

    /// What the Secret holds after a change. Whatever has another version may hold anything.
    fn next_content(&mut self, content: &Variables, old: &Chart, new: &Chart) -> Variables {
        let mut next = self.content(new);
        let (Some(before), Some(after)) = (&old.listed, &new.listed) else {
            return if old.version == new.version { content.clone() } else { next };
        };
        let kept = content.iter().filter(|(name, _)| before.get(*name) == after.get(*name));
        next.extend(kept.map(|(name, value)| (*name, value.clone())));
        next
    }
}

fn runs_the_turns_of(api: &Catalog, worker: &Catalog) -> bool {
    let effort = ReasoningEffort::Low;
    api.for_turns().models().iter().flat_map(Model::names).all(|name| {
        let policy = resolve(api, Request::explicit(name, effort, Chooser::Explicit)).unwrap();
        let row = TurnRow { model: name, reasoning_effort: effort, latency: Latency::Standard };
        verify(worker, &policy, row).is_ok()
    })
}

fn keeps_its_data(old: &Env, new: &Env) -> bool {
    let [before, after] =
        [old, new].map(|env| env.get(DATABASE).and_then(|url| url.rsplit('/').next()));
    before == after
        && old.get(BUCKET) == new.get(BUCKET)
        && (old.get(KEY).is_none() || old.get(KEY) == new.get(KEY))
}

/// Whether the change is safe. `None` if a side does not load, or the old one was already broken.
fn truth(old: &[Env; 2], new: &[Env; 2]) -> Option<bool> {
    let load = |[api, worker]: &[Env; 2]| Catalog::load(api).ok().zip(Catalog::load(worker).ok());
    let ((old_api, old_worker), (new_api, new_worker)) = (load(old)?, load(new)?);
    runs_the_turns_of(&old_api, &old_worker).then(|| {
        runs_the_turns_of(&old_api, &new_worker)
            && runs_the_turns_of(&new_api, &new_worker)
            && old.iter().zip(new).all(|(old, new)| keeps_its_data(old, new))
            && new[0].get(KEY).is_none_or(|key| new[1].get(KEY) == Some(key))
    })
}

#[test]
fn every_input_of_a_digest_is_drawn() {
    let pool = pool();
    for input in DigestInput::ALL.iter().filter(|it| it.variable != Release::VARIABLE) {
        assert!(pool.iter().any(|(name, _)| *name == input.variable), "{}", input.variable);
    }
}

#[test]
fn what_is_safe_without_seeing_the_secret_is_safe_for_any_content() {
    let (mut draw, mut tried) = (Draw::new(), 0);
    for _ in 0..draw.runner.config().cases * 3 {
        let old = draw.chart();
        let new = draw.change(&old);
        if !diff_of(&old.inputs(None), &new.inputs(None)).ok {
            continue;
        }
        for _ in 0..CONTENTS {
            let before = draw.content(&old);
            let after = draw.next_content(&before, &old, &new);
            let truth = truth(&old.environments(&before), &new.environments(&after));
            assert_ne!(truth, Some(false), "{old:#?}\n{new:#?}\n{before:#?}\n{after:#?}");
            tried += usize::from(truth.is_some());
        }
    }
    assert!(tried > 1_000, "only {tried} contents were tried");
}

#[test]
fn one_env_file_passes_nothing_that_a_new_version_of_the_secret_breaks() {
    let (mut draw, mut tried) = (Draw::new(), 0);
    for _ in 0..draw.runner.config().cases * 3 {
        let old = draw.chart();
        let new = draw.change(&old);
        let before = draw.content(&old);
        let after = draw.next_content(&before, &old, &new);
        // The file has the keys of both sides, and the old value of each that changes.
        let lines = after.iter().chain(&before).collect::<BTreeMap<_, _>>();
        let file: Vec<_> = lines.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let with_file = |chart: &Chart| {
            let mut inputs = chart.inputs(None);
            inputs.files.push(Input::EnvFile(Source::new("secret.env", file.join("\n"))));
            inputs
        };
        if diff_of(&with_file(&old), &with_file(&new)).ok {
            let truth = truth(&old.environments(&before), &new.environments(&after));
            assert_ne!(truth, Some(false), "{old:#?}\n{new:#?}\n{before:#?}\n{after:#?}");
            tried += usize::from(truth.is_some());
        }
    }
    assert!(tried > 100, "only {tried} changes were tried");
}

#[test]
fn where_all_is_seen_nearly_every_safe_change_is_called_safe() {
    let (mut draw, mut safe, mut called_safe) = (Draw::new(), 0, 0);
    for _ in 0..draw.runner.config().cases * 3 {
        let old = draw.chart();
        let new = draw.change(&old);
        let before = draw.content(&old);
        let after = draw.next_content(&before, &old, &new);
        let Some(is_safe) = truth(&old.environments(&before), &new.environments(&after)) else {
            continue;
        };
        let diff = diff_of(&old.inputs(Some(&before)), &new.inputs(Some(&after)));
        assert!(is_safe || !diff.ok, "{old:#?}\n{new:#?}\n{before:#?}\n{after:#?}");
        safe += usize::from(is_safe);
        called_safe += usize::from(diff.ok);
    }
    assert!(safe > 100 && called_safe * 100 >= safe * 95, "{called_safe} of {safe}");
}
